"""The packages that lend fonts, card art, photographs and a mesh. They are kept in a cache, never installed."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_cache_path

from engine.errors import KingsCornerError

CARD_ART = ("gnome-cards-data",)
PHOTOS = ("mate-backgrounds", "python3-skimage")
SCENERY = ("ukui-wallpapers", "lomiri-wallpapers-16.04", "lomiri-wallpapers-20.04")  # for the hand nets alone
BODY_MODEL = "anny==0.6.2"
_TRAINING_FONTS = """
    adf-accanthis adf-baskervald adf-berenis adf-gillius adf-ikarius adf-libris adf-romande adf-switzera adf-tribun
    adf-universalis adf-verana allerta arapey averia-serif-gwf b612 bebas-neue cantarell century-catalogue clear-sans
    cmu comfortaa comic-neue courier-prime dejavu-core dejavu-extra dosis freefont-ttf gnutypewriter go inconsolata jura
    karla league-spartan liberation2 linuxlibertine manrope national-park oldstandard open-sans opendin osifont paratype
    play quattrocento quicksand roadgeek roboto-slab roboto-unhinted routed-gothic sil-andika sora stix symbola tuffy
    yanone-kaffeesatz
"""
TRAINING_FONTS = tuple(f"fonts-{name}" for name in _TRAINING_FONTS.split())
FONT_COLLECTION = "texlive-fonts-extra"  # only the families below: the rest are symbols, scripts or held out
_COLLECTED_FAMILIES = """
    alegreya alfaslabone algolrevived almendra anonymouspro antt archivo arvo atkinson baskervillef bitter cascadia-code
    chivo cinzel clara cochineal cooperhewitt cormorantgaramond courierten crimsonpro cuprum domitian droidserif eczar
    erewhon fira forum gfsbodoni hindmadurai ibarra inriafonts iwona josefin kurier lexend librebaskerville librebodoni
    librecaslon librefranklin marcellus merriweather montserrat nimbus15 noto nunito ocr-b-outline overlock playfair
    plex poltawski raleway rosario scholax sourcecodepro sourceserifpro spectral theanodidot theanomodern umtypewriter
"""
COLLECTED_FAMILIES = tuple(_COLLECTED_FAMILIES.split())
_QUALITYPE = """
    Agate Ancient Antique Avanti Basker Beckman Bengal Bodini Bookmann Chicago Era Euro Frank Friz Future Garo Helvet
    Hoboken Howard Kooper Korrin Letter OKCorral OldGoudy Optimum Palatine School Vaga Weise WestEnd
"""
COLLECTED_QUALITYPE = tuple(f"QT{name}" for name in _QUALITYPE.split())
HELD_OUT_FONTS = (
    "fonts-cabin",
    "fonts-crosextra-caladea",
    "fonts-crosextra-carlito",
    "fonts-oxygen",
    "fonts-sil-charis",
)


class SourceError(KingsCornerError):
    """Fonts or art could not be fetched."""


def cache_dir() -> Path:
    folder = Path(os.environ.get("KINGS_CORNER_CACHE") or user_cache_path("kings-corner"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def run_tool(command: Sequence[str], folder: Path | None = None) -> None:
    if not shutil.which(command[0]):
        raise SourceError(f"{command[0]} is missing. Training needs Debian's apt, dpkg and librsvg2-bin.")
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SourceError(f"{' '.join(command)} failed: {' '.join(done.stderr.split())}")


def package_files(packages: Sequence[str], *suffixes: str) -> list[Path]:
    """The packages' files with these endings. Packages that are not in the cache yet are downloaded."""
    files = []
    for package in packages:
        folder = cache_dir() / "packages" / package
        if not folder.exists():
            folder.parent.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                run_tool(["apt-get", "download", package], Path(scratch))
                run_tool(["dpkg-deb", "-x", str(next(Path(scratch).glob("*.deb"))), "unpacked"], Path(scratch))
                (Path(scratch) / "unpacked").rename(folder)
        files += sorted(path for path in folder.rglob("*") if path.suffix in suffixes and not path.is_symlink())
    return files


def wheel(requirement: str) -> Path:
    """A Python package's wheel, which is downloaded if it is not in the cache yet."""
    folder = cache_dir() / "wheels" / requirement
    if not any(folder.glob("*.whl")):
        run_tool([sys.executable, "-m", "pip", "download", "--no-deps", "--dest", str(folder), requirement])
    return next(folder.glob("*.whl"))
