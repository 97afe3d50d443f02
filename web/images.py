"""Makes a plot's PNG light enough for the web."""

import io

from PIL import Image

QUICK_PNG = {"compress_level": 1}  # For a plot that is about to be lightened.


def lighten(png: bytes) -> bytes:
    """The same plot on white, in 256 colours: about a third of the bytes."""
    plot = Image.open(io.BytesIO(png)).convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", plot.size, "white"), plot).convert("RGB")
    lighter = io.BytesIO()
    on_white.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        lighter, "PNG"
    )
    return lighter.getvalue()
