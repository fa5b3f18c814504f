"""Short names for array types."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
# Rules take one value or an array of them, and broadcast.
Whole: TypeAlias = int | Ints


def small(numbers: ArrayLike, most: int) -> Array:
    """In the fewest bytes that hold 0 to `most`."""
    return np.asarray(numbers).astype(np.min_scalar_type(most))
