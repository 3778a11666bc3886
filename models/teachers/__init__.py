"""Large pretrained models that label and teach while the shipped ones are trained."""
