"""Who is feeding whom: the evidence in settled rounds, and how far it lies beyond chance."""
