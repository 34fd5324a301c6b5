"""The topic space (Roy 2013, chapter 3): documents as points, and the groups that they form."""
