"""Etendue, a fast physically based Monte Carlo renderer.

>>> etendue.render(etendue.load("room.toml"), spp=64).save("room.png")
"""

TYPE_CHECKING = False

if TYPE_CHECKING:
    from ._api import *
else:
    # The command starts through this package, and should not wait for NumPy.
    def __getattr__(name):
        from importlib import import_module, util

        # The package's modules ask for each other here too, when a worker unpickles a task before all else.
        is_public = name in ("__all__", "__version__") or (name.isidentifier() and not name.startswith("_"))
        if is_public and not util.find_spec(f"{__name__}.{name}"):
            api = import_module("._api", __name__)
            globals().update({public: getattr(api, public) for public in api.__all__}, __all__=api.__all__)
        if name not in globals():
            raise AttributeError(f"module 'etendue' has no attribute {name!r}")
        return globals()[name]

    def __dir__():
        from ._api import __all__

        return __all__
