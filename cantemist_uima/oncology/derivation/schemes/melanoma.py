"""Melanoma of the skin and of the uvea."""

from dataclasses import replace

from cantemist_uima.oncology.derivation.scheme import Scheme

_VISCERA = "to_bone|to_liver|to_pleura|to_peritoneum|to_adrenal|to_other"
_NEAR = """
    1b   to_lung
    1a   to_skin|to_distant_nodes
    1    distant
    0    !distant
"""
_UP_TO_THREE_NODES = """
    2b   2<=positive<=3 palpable_nodes
    2a   2<=positive<=3 sentinel_nodes
    2    2<=positive<=3
    1b   positive=1 palpable_nodes
    1a   positive=1 sentinel_nodes
    1    positive=1
    +    nodes
"""
_LOCALISED = """
    IIC  T4b N0
    IIB  T3b,4a N0
    IIA  T2b,3a N0
    IB   T1b,2a N0
    IA   T1a N0
    0    Tis N0
"""
# The eighth edition rounds the thickness to a tenth of a millimetre, so 0.75 counts as 0.8.
_SKIN_8 = Scheme(
    "melanoma of the skin",
    (8,),
    "C44 C51 C60 C63.2",
    "8720-8790",
    t="""
        4b   breslow>=4.05 ulceration
        4a   breslow>=4.05 !ulceration
        4    breslow>=4.05
        3b   2.05<=breslow<4.05 ulceration
        3a   2.05<=breslow<4.05 !ulceration
        3    2.05<=breslow<4.05
        2b   1.05<=breslow<2.05 ulceration
        2a   1.05<=breslow<2.05 !ulceration
        2    1.05<=breslow<2.05
        1b   breslow<1.05 ulceration
        1b   0.75<=breslow<1.05
        1a   breslow<0.75 !ulceration
        1    breslow<0.75
    """,
    n=f"""
        3c   in_transit positive>=2
        3c   in_transit matted_nodes
        3b   matted_nodes
        3b   positive>=4 palpable_nodes
        3a   positive>=4 sentinel_nodes
        3    positive>=4
        2c   in_transit positive=1
        {_UP_TO_THREE_NODES}
        1c   in_transit
        0    !nodes
    """,
    m=f"1d to_brain\n 1c {_VISCERA}\n" + _NEAR,
    groups="""
        IV    M1
        III   N1,2,3 !pathological
        IIID  T4b N3
        IIIC  T0 N2b,2c,3b,3c
        IIIC  T1,2,3,4 N2c,3
        IIIC  T3b,4 N1,2
        IIIB  T0,1,2,3a N1b,1c
        IIIB  T1,2,3a N2b
        IIIB  T2b,3a N1a,2a
        IIIA  T1,2a N1a,2a
        IA    T1b N0 pathological
    """
    + _LOCALISED,
)
_SKIN_7 = replace(
    _SKIN_8,
    editions=(7,),
    t="""
        4b   breslow>4 ulceration
        4a   breslow>4 !ulceration
        4    breslow>4
        3b   2<breslow<=4 ulceration
        3a   2<breslow<=4 !ulceration
        3    2<breslow<=4
        2b   1<breslow<=2 ulceration
        2a   1<breslow<=2 !ulceration
        2    1<breslow<=2
        1b   breslow<=1 ulceration
        1b   breslow<=1 mitoses>=1
        1a   breslow<=1 mitoses<1 !ulceration
        1    breslow<=1
    """,
    n=f"""
        3    positive>=4
        3    matted_nodes
        3    in_transit nodes
        {_UP_TO_THREE_NODES}
        2c   in_transit
        0    !nodes
    """,
    m=f"1c to_brain|{_VISCERA}\n" + _NEAR,
    groups="""
        IV    M1
        III   N1,2,3 !pathological
        IIIC  N3
        IIIC  T1b,2b,3b,4b N1b,2b,2c
        IIIB  T1b,2b,3b,4b N1a,2a
        IIIB  T1a,2a,3a,4a N1b,2b,2c
        IIIA  T1a,2a,3a,4a N1a,2a
        III   N1,2
    """
    + _LOCALISED,
)
_UVEA = Scheme(
    "melanoma of the choroid and ciliary body",
    (7, 8),
    "C69.3 C69.4",
    "8720-8790",
    groups="""
        IV    M1
        IV    N1
        IIIC  T4d,4e N0
        IIIB  T3d,4b,4c N0
        IIIA  T2c,2d,3b,3c,4a N0
        IIB   T2b,3a N0
        IIA   T1b,1c,1d,2a N0
        I     T1a N0
    """,
)
SCHEMES = (_SKIN_8, _SKIN_7, _UVEA)
