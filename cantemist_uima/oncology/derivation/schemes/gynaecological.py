"""Cervix and endometrium. The eighth edition's cervix is FIGO's of 2018, and the endometrium is FIGO's of 2009."""

from cantemist_uima.oncology.derivation.scheme import CARCINOMAS, Scheme

_PELVIC_OR_AORTIC = """
    2    paraaortic_nodes
    1    pelvic_nodes|common_iliac_nodes
    +    nodes
    0    !nodes
"""
_BEYOND_CERVIX = """
    4    bladder|rectum
    3b   pelvic_wall|hydronephrosis
    3a   lower_vagina
    2b   parametrium
    2a2  vagina size>40
    2a1  vagina size<=40
    2a   vagina
"""
_CERVIX_GROUPS = """
    IIIB  T3b N0
    IIIA  T3a N0
    IIB   T2b N0
    IIA2  T2a2 N0
    IIA1  T2a1 N0
    IB2   T1b2 N0
    IB1   T1b1 N0
    IA2   T1a2 N0
    IA1   T1a1 N0
    0     Tis N0
"""
_CERVIX_8 = Scheme(
    "cervix (FIGO 2018)",
    (8,),
    "C53",
    t=_BEYOND_CERVIX
    + """
        1b3  size>40
        1b2  20<size<=40
        1a2  3<depth<=5
        1a1  depth<=3
        1b1  size<=20 depth>5
        1b1  size<=20 !pathological
        1    size<=20
        1b   depth>5
    """,
    n=_PELVIC_OR_AORTIC,
    groups="IVB M1\n IVA T4\n IIIC2 N2\n IIIC1 N1\n IB3 T1b3 N0" + _CERVIX_GROUPS,
)
_CERVIX_7 = Scheme(
    "cervix",
    (7,),
    "C53",
    t=_BEYOND_CERVIX
    + """
        1b2  size>40
        1b1  7<size<=40
        1b1  size<=40 depth>5
        1a2  size<=7 3<depth<=5
        1a1  size<=7 depth<=3
        1b   depth>5
    """,
    groups="IVB M1\n IVA T4\n IIIB N1" + _CERVIX_GROUPS,
)
_ENDOMETRIUM = Scheme(
    "endometrium",
    (7, 8),
    "C54 C55",
    CARCINOMAS + " 8950 8951 8980",
    t="""
        4    bladder|rectum
        3b   vagina|lower_vagina|parametrium
        3a   serosa|adnexa
        2    cervical_stroma
        1b   myometrium_percent>=50
        1b   outer_myometrium
        1a   myometrium_percent<50
        1a   inner_myometrium
        1a   !myometrium
        1a   !outer_myometrium myometrium
        1    myometrium
    """,
    n=_PELVIC_OR_AORTIC,
    groups="""
        IVB    M1
        IVA    T4
        IIIC2  N2
        IIIC1  N1
        IIIB   T3b N0
        IIIA   T3a N0
        II     T2 N0
        IB     T1b N0
        IA     T1a N0
        0      Tis N0
    """,
)
SCHEMES = (_CERVIX_8, _CERVIX_7, _ENDOMETRIUM)
