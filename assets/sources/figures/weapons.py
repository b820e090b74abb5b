"""The weapons, one a row, pointing right. The origin is on the barrel's axis, above the grip."""

from dataclasses import dataclass

from PIL import Image

from pixels import sheet

from .drawing import Drawing, drawn, image, outlined, strip

CELL = (40, 20)
ORIGIN = (12, 10)

GAUNTLET = outlined(drawn(".45. 3454 2343", -2, 2))


@dataclass(frozen=True)
class Weapon:
    body: Drawing
    # The column from which it glows with heat.
    hot_from: int
    # Three frames, whose origin is the muzzle.
    flash: list[Drawing]

    def frames(self) -> list[Image.Image]:
        """Held, loose, its glowing part, and the flashes."""
        loose = outlined(self.body)
        hot = {(x, y): "#" if x > self.hot_from + 1 else "4" for x, y in self.body if x >= self.hot_from}
        return [
            image(loose | GAUNTLET, CELL, ORIGIN),
            image(loose, CELL, ORIGIN),
            image(hot, CELL, ORIGIN),
            *(image(frame, CELL, ORIGIN) for frame in self.flash),
        ]


RIFLE = Weapon(
    drawn(
        """
        .......44.........4.
        XXW..3455544g5555545
        WWXXW2333332G3333323
        wWWWwwwWWXXXgWWw....
        www..vw.22..........
        ........23..........
        """,
        -6,
        -2,
    ),
    6,
    strip(
        """
        ..O........... ....O......... ..............
        ..PO.......... .....P........ ......O.......
        .OPPPOO....... ..OPPO........ .........o....
        PQQ##QQPPPO... .PQQQQPPO.OPO. ....O..OP...O.
        PQ####QQQQPPOO .PQQQPPOO..... ...OP......o..
        .OPQPPOO...... ..OPPO........ ........o.....
        ..PO.......... .....P........ ......O.......
        ..O........... ....O......... ..............
        """,
        0,
        -4,
    ),
)

SCATTERGUN = Weapon(
    drawn(
        """
        ................HG
        ......4.......HHGH
        ....w344HHHHHHHGfH
        .WXXW343GGvGGGGgfG
        WXWWw232ggvggggGfG
        Wwww.vwWXXWw..gggG
        wv..............gg
        """,
        -6,
        -3,
    ),
    6,
    strip(
        """
        .......OO....... ..........O..... .............o..
        .....OPO........ .......OPO...... ..........O.....
        ...OPQP....OO... .....OPO........ ................
        ..PQQQPOOPPO.... ....OO....OPPO.. .......o......O.
        .PQ##QQQQPO..... ..OPPPO.OO...... ...........o....
        PQ####QQPPOO.... .PQQPPOO........ ....oO..........
        PQ#####QQQQPPPOO .PQQQPPPO.OPPPO. ...oOo...O.....o
        .PQ##QQQPOO..... ..OPPO..O....... ................
        ..PQQQPQQPPO.... ....OO...OPPO... .......o.....O..
        ...OPQP...OOO... .....OPO........ ................
        .....OPO........ .......OPO...... ..........O.....
        .......OO....... ..........O..... ............o...
        """,
        0,
        -6,
    ),
)

LANCE = Weapon(
    drawn(
        """
        ..........5..5..........
        ......344.4..4..455.....
        45..34hjJh4JK4JKKK#KK...
        3344433JKj3K#3K####KKKJJ
        2332222ij23jJ3jJJJJjj...
        22...22...2..2..233.....
        """,
        -6,
        -3,
    ),
    10,
    strip(
        """
        ...J.......... .....J........ .......j......
        ...K.......... ......K....... ........J.....
        ...K..J....... ......K....... ..............
        .JK#KJ........ ...J...K...... .........J....
        JK###KKJJ..... ..JKJ..K...... ..............
        K######KKKKJJJ .JK#KKJ#JJ.... ...jJ....K....
        JK###KKJJ..... ..JKJ..K...... ..............
        .JK#KJ........ ...J...K...... .........J....
        ...K..J....... ......K....... ..............
        ...K.......... ......K....... ........J.....
        ...J.......... .....J........ .......j......
        """,
        0,
        -5,
    ),
)

LAUNCHER = Weapon(
    drawn(
        """
        ......g......45.
        ...noOGOOOOO3444
        .3noOPHPPOOO3432
        34noooGomomo2321
        23nnooGoPoPo2321
        .2mnnngnnnnn2221
        ...mvwfmmmmm1222
        .............11.
        """,
        -5,
        -3,
    ),
    7,
    strip(
        """
        ...ooo...... .....ooo.... ........nn..
        ..oOPOoo.... ...ooOOOo... ......n.oon.
        .oPQQPOOo... ..oO.OPOo... .........n..
        OPQ##QPPOo.. .....oOo.oo. ....o.......
        PQ####QPOOo. ..OPO...oOOo ..........on
        OPQ##QPPOo.. ...Oo.oo.oo. .....n......
        .oPQQPOOo... ....oOPOo... ........on..
        ..oOPOoo.... ....oOOOo... .......nnn..
        ...ooo...... .....ooo.... ............
        """,
        0,
        -4,
    ),
)

WEAPONS = (RIFLE, SCATTERGUN, LANCE, LAUNCHER)


def make() -> Image.Image:
    return sheet([weapon.frames() for weapon in WEAPONS], CELL)
