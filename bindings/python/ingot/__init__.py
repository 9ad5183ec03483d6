"""glTF models as NumPy arrays.

    model = ingot.load("fox.glb")
    mesh = model.world_mesh(clip="Run", time=0.4)
    print(mesh.vertices.shape, mesh.faces.shape)

`Model` has all that can be done with one, and `ingot.dask` works through a whole data set on a cluster.
"""

from . import dask, enums, raw, records
from ._calls import Error, IngotWarning
from ._drawing import Picture
from ._library import api
from ._options import NO_LIMIT, LoadOptions, ProcessOptions, SaveOptions
from ._surface import SurfacePoints, WorldMesh
from .model import Model, load

NONE = raw.INGOT_NONE
"""In place of an index: there is no such object."""

__version__ = raw.INGOT_VERSION
__all__ = [
    "Error", "IngotWarning", "LoadOptions", "Model", "NONE", "NO_LIMIT", "Picture", "ProcessOptions", "SaveOptions",
    "SurfacePoints", "WorldMesh", "api", "dask", "enums", "load", "raw", "records",
]
