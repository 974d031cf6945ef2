"""A problem of one's own: a layer drawn from a family, whose backward pass is asked for."""

# Here, so that the command line can list them without loading the families.
FAMILY_NAMES = ("cell", "pooling", "normalisation", "attention", "loss")
