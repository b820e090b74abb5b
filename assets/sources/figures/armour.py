"""The parts of the knight, who faces right. The origin is the centre of the hit box."""

from .drawing import drawn, strip

HELM = drawn(
    """
    ...455554...
    ..455##554..
    .455###5554.
    344555555444
    34GHHHHHGGGg
    344kkkkkkkkk
    3HG0kkkkkkkk
    3440kkkkkkkk
    33440kkkkkk4
    234455555k55
    .23344444k43
    """,
    -6,
    -13,
)

# Looking up, ahead and down, and shut. They are the ember that lives in the armour.
EYES = strip(
    """
    .QQ.QQ ...... ...... ......
    .PP.PP .QQ.QQ ...... ......
    ...... .PP.PP .QQ.QQ .OO.OO
    ...... ...... .PP.PP ......
    """,
    -2,
    -8,
)

# A crest has four frames: at rest, two in the wind, and lifted by a fall.
PLUME = strip(
    """
    ............. ............. ............. ..dd.ddd.....
    ....ddddd.... ....ddddd.... .dd..dddd.... ..cddddddd...
    ..ddddddddd.. dd.dddddddd.. ..ddddddddd.. ...cccddddd..
    .ddccccccddd. .cddcccccddd. cccccccccddd. ..bbbccccddd.
    .dccbbbbbccd. ..cccbbbbccd. ..bbbbbbbccd. ....bbbbbccd.
    dccbbb..abbc. .bbbbb..abbc. ....bb..abbc. ........abbc.
    ccbb......... ..bb......... ............. .............
    cbb.......... ............. ............. .............
    .b........... ............. ............. .............
    """,
    -11,
    -19,
)
HORNS = drawn(
    """
    ..d............d..
    .dd............dc.
    ddc............ddc
    ddc............ddc
    ddcb..........dddc
    cddccg......Gddccb
    .cccbG......gcccb.
    ..bbbg.......bbb..
    """,
    -9,
    -18,
)
FIN = strip(
    """
    .......d.... ......d..... .....d...... .......d....
    .......dd... ......dd.... ......dd.... .......dd...
    ....d..dd... ...d..cdd... ..d...cdd... ....d..dd...
    ....dd.cdd.. ...dd.cddd.. ...dd.cddd.. ....dd.cdd..
    .d..cddccd.. d...cddccd.. ....cddccd.. .d..cddccd..
    .dd.bcdbcdd. .dd.bcdbcdd. ddd.bcdbcdd. .dd.bcdbcdd.
    ..ddcbcbbcd. .cddcbcbbcd. .cddcbcbbcd. ..ddcbcbbcd.
    ..bccb...... ..bccb...... ..bccb...... ..bccb......
    ...bb....... ...bb....... ...bb....... ...bb.......
    """,
    -8,
    -19,
)
ANTLERS = drawn(
    """
    d..d..........d..d
    d..d..d....d..d..c
    dd.dc.d....d.dc.dc
    .dddc.dc..dc.dddc.
    ..cdddcc..cdddcb..
    ....ccdb..cdcb....
    ......cg..Gb......
    """,
    -9,
    -20,
)
SUN = drawn(
    """
    ......dd......
    ..d..dddd..d..
    ...dddccddc...
    ...ddb..bdc...
    .dddc....ddcc.
    ...dd....dc...
    ...cdd..dcb...
    ..c..cdccb.b..
    ......Gg......
    """,
    -7,
    -21,
)
# In the order of the teams: none, red, blue, green, gold.
CRESTS = (PLUME, [HORNS] * 4, FIN, [ANTLERS] * 4, [SUN] * 4)

TORSO = drawn(
    """
    .cddddddddd.
    bcccdddddccb
    .abbccccbba.
    .bccddddcc..
    .bccddddcc..
    .vwwwwGHww..
    .bccdddbdc..
    .bb.ccb.cc..
    """,
    -6,
    -2,
)

CAPE_HANGING = strip(
    """
    ...bc ...bc
    ..bcc ..bcc
    ..bcb ..bcb
    .bccb .bccb
    .bcba .bcba
    .bcba bccba
    bccba bccba
    bcbba bcbba
    bcbaa bbbaa
    bb.aa .b.aa
    .b..a ....a
    """,
    -9,
    -2,
)
CAPE_FLYING = strip(
    """
    ...........cd ..ddd......cd ...........cd ...........cd
    .....ddd.dddc dddccdd..dddc dd......ddddc .......dddddc
    ...dddcddddcc .cccccddddccc .cddd.dddcccc .....dddccccc
    dddccccccccbb ..bccccccccbb ..ccdddcccccb dd.dddccccbbb
    .cccbbccccbbb ...bbbccccbbb .cccccccccbbb .cddcccbbbbbb
    ..bbbbbbbbbba .bbbbbbbbbbba bbbbccccbbbba ..cccbbbbbbba
    .bbbaabbbbaaa ..aaaabbbbaaa ...bbbbbbaaaa .bbbbbbaabbaa
    .......aaaaa. ......aaaaaa. .....aaaaaaa. bbaaaa...aaa.
    ............. ............. ........aa... .............
    """,
    -16,
    -3,
)
CAPE_LIFTED = strip(
    """
    ..d........ ....d......
    ..dd....... .d..dd.....
    d.cdd...... .dd.cd.....
    cdccdd..... .cddcdd....
    .cccddd.... b.cccddd...
    .bccccddd.. bbcccccdd..
    bbbcccccddd .bbccccccdd
    .abbbcccccc ..bbbbccccc
    ...abbbbbcc ...aabbbbcc
    .....aaabbb ......aabbb
    ........aaa ........aaa
    """,
    -14,
    -8,
)

# One leg through a stride: reach, strike, bear, push, leave, trail, pass, lift.
STRIDE = strip(
    """
    ......bcc...... ......bcc...... ......bcc...... ......bcc...... .....bccc...... ......bcc...... ......bcc...... ......bcccc....
    ......bcccc..X. .......bcc..... ......bcc...... .....bcc....... ...bcccc....... .wW..bcc....... ......bccc..... ......bbcccd...
    ........bccWWX. ........bcc.... ......bcc...... ....bcc........ .wWWcc......... wWWWbccc....... ...wWbbccc..... .........bcc...
    ..........WWWX. .........WWW.X. ......wWW...... ...wWW......... wWWw........... wWWwbbb........ ..wWWwbbb...... ........wWW....
    ..........wWw.. .........wWWWX. ......wWW...... ..wWW.......... wW............. wX............. ..wWW.......... ........wWWWX..
    ............... ..........wWw.. ......wWWX..... ..wWW.......... .X............. ............... ...wX.......... .........wwW...
    ............... ............... ......wwWWX.... ...wWX......... ............... ............... ............... ...............
    """,
    -7,
    4,
)

# The empty armour: it buckles, sinks, and lies in a heap.
SLUMP = strip(
    """
    .....bcdddc....... .................. .................. ..................
    ....bcnmmnddc..... .................. .................. ..................
    ...bbccddddcb..... .................. .................. ..................
    ..bcbabbccba...... .......bcdddc..... .................. ..................
    ..bcbbccdddc...... .....bbcnmmndc.... .................. ..................
    .bccbbccdddc...... ....bcbccddddcb... .................. ..................
    .bcbavwwwGHw...... ...bccbabbccba.... .................. ..................
    bccbabccddbdc..... ...bcbbccdddcc.... ........cdddc..... ..................
    bb.aabccdcbcdc.... ..bccbvwwwGHww.... .....bccdnmmndc... ..................
    .....bcc..bccc.... ..bcbabccddbdcc... ...bccbccddddccb.. ......cdddc.......
    ....bcc....bcc.... .bccbbcccdcbcdc... ..bccbvwwwGHwbcc.. ...bccddccddcc..X.
    ...wWW.....wWWX... .bbwWWbccc.bccc... .bcwWbccddbdcbccX. .bccbbwwGHbccdbcWX
    ...wWWX....wwWWX.. ..wWWwbbbb.wWWWX.. bbwWWwbbccbbcbwWWX bbwWWbbccbbbcbbwWW
    """,
    -9,
    -2,
)
