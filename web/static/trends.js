// Makes the timeline one stop for Tab.

import { prepareGroups } from "./roving.js";

prepareGroups(document);
