"""Does the design do what its author meant, and what should change?"""
