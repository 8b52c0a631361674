"""The projections that follow the journal. No commit waits for them."""
