"""The HUD's icons. Each gets a dark outline, and lies in the top left corner of its cell."""

from PIL import Image, ImageFilter

from pixels import BLOOD, BONE, FIRE, FROST, GOLD, INK, IRON, WHITE, WOOD, picture, sheet

CELL = (26, 12)
COLOURS = {
    "k": INK,
    "w": WHITE,
    **dict(zip("1234", IRON[2:], strict=True)),
    **dict(zip("abc", WOOD[2:], strict=True)),
    **dict(zip("def", GOLD[1:], strict=True)),
    **dict(zip("ghij", FROST[1:], strict=True)),
    **dict(zip("lmnop", FIRE[1:], strict=True)),
    **dict(zip("qrs", BLOOD[1:], strict=True)),
    **dict(zip("tuv", BONE[1:], strict=True)),
}

RIFLE = """
    .........3...........3.
    .......3444344444444444
    ccccccb2333222222222221
    bbbbbbb1221cccccbba....
    bbbbaa.b1.122..........
    baa...ba...12..........
    ......aa...11..........
"""
SCATTERGUN = """
    ..................ff
    .......33.......fffe
    ....cc3443ffffffeeee
    .cccbb2332eeeeeeeeed
    cbbbba1221ddddddeedd
    bbba..1.1.cbbba.dddd
    baa....1..........dd
"""
LANCE = """
    ..........j..j..j.......
    ......333.i..i..i.jj....
    3333334ji3ijjijjijwwjjww
    2222222ih2hiihiihijjiih.
    221..1111.h..h..h.hh....
    11...21...g..g..g.......
    .....11.................
"""
FIREBOMB = """
    .......3.......33.
    .....n4nnnnnnn4443
    ccc33o3ooooonn33op
    bbb22m2mmmmmmm22no
    bba11m2mmmmmmm22mn
    ba...l1lllllll1111
    .....ba...ba...11.
    .....aa...........
"""
HEART = """
    .sss.sss.
    swwssssrr
    swssssssr
    sssssssrr
    .sssssrr.
    ..sssrr..
    ...srq...
    ....q....
"""
FLAME = """
    ...n...
    ...nn..
    ..nnn.m
    m.nonmm
    mnoonnm
    mnoponm
    mnpppom
    .moppm.
"""
SKULL = """
    .vvvvvu.
    vvvvvvvu
    vkkvvkku
    vkkvvkku
    vvvkkvuu
    .vvvvuu.
    .vtvtut.
"""
SPIKES = """
    .4...4...4.
    .4...4...4.
    .42..42..42
    .42.442.442
    4422432.432
    43224322432
    11111111111
"""
LAVA = """
    ..o.....p..
    .....o.....
    .pp.....oo.
    poopp.ppnnp
    onnooponnno
    nnmnnnnnmnn
    mmlmmmmllmm
"""
LINK = """
    .........11
    .........11
    ......11.11
    ......11.11
    ...nn.11.11
    ...nn.11.11
    nn.nn.11.11
    nn.nn.11.11
"""
LOCK = """
    ..333..
    .3...3.
    .3...3.
    sssssss
    ssskssr
    ssskssr
    rrrrrrr
"""
CROWN = """
    f...f...f
    ff.fff.fe
    fffffffee
    fseeseesd
    eeeeeeedd
    ddddddddd
"""
ORB = """
    ..3ff3..
    .34ee43.
    34ww4443
    34w44443
    34444443
    fe4444ef
    .f3443f.
    ..3333..
"""
FALL = """
    h..hhh..h
    i..iii..i
    ...iii...
    ...jjj...
    .wwwwwww.
    ..wwwww..
    ...www...
    ....w....
"""
SWORD = """
    ....f..............
    ....f4444444444444.
    fbccfwwwwwwwwwwwww4
    ....e2222222222222.
    ....d..............
"""
KEG = """
    .rsssrq.
    .344321.
    rsssosrq
    rssopsrq
    rsoppoqq
    rssoosrq
    .344321.
    .rsssrq.
"""
ARMOUR = """
    443...322
    4w4333322
    .4w44332.
    .4w44332.
    ..44332..
    ..fffed..
    .4443322.
"""
FURY = """
    .n..n..n.
    .nnonnon.
    nvvvvvvun
    nvkkvkkun
    nvskvksun
    .nvvkvun.
    ..vkvku..
"""
FLAG = """
    fvvvvvvvv
    bvvvvvvu.
    bvvvvvu..
    buuuuuuu.
    b........
    b........
    a........
"""
# In the order of `Icon` in assets/src/interface.rs.
ICONS = (
    RIFLE,
    SCATTERGUN,
    LANCE,
    FIREBOMB,
    HEART,
    FLAME,
    SKULL,
    SPIKES,
    LAVA,
    LINK,
    LOCK,
    CROWN,
    ORB,
    FALL,
    SWORD,
    KEG,
    ARMOUR,
    FURY,
    FLAG,
)


def outlined(image: Image.Image) -> Image.Image:
    """One pixel larger on each side."""
    padded = Image.new("RGBA", (image.width + 2, image.height + 2))
    padded.paste(image, (1, 1))
    outline = Image.new("RGBA", padded.size)
    outline.paste(INK, mask=padded.getchannel("A").filter(ImageFilter.MaxFilter(3)))
    return Image.alpha_composite(outline, padded)


def icons() -> Image.Image:
    return sheet([[outlined(picture(icon, COLOURS))] for icon in ICONS], CELL)
