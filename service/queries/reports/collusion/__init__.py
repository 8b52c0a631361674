"""Who is feeding whom. All its work is done in short steps, between which writes go on."""
