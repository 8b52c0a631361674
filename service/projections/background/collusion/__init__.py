"""The collusion report's evidence. It is read in short steps, between which writes go on."""
