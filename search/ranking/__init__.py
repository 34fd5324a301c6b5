"""Full mode: from a subnet to expansions, candidates, signals and one fused score."""
