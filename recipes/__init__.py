"""Make all that ships ready-made. `python -m recipes DATA` runs every recipe."""
