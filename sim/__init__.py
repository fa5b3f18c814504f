"""Balance analysis for the Classified and HERO damage systems."""
