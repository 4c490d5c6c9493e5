"""Breast. Its anatomical categories and groups are the same in both editions."""

from cantemist_uima.oncology.derivation.scheme import CARCINOMAS, Scheme

# Invasion of the dermis or of the pectoral muscle alone is not T4.
_BREAST = Scheme(
    "breast",
    (7, 8),
    "C50",
    CARCINOMAS + " 8240 8249 8982 8983",
    t="""
        4d   inflammatory
        4c   chest_wall skin_ulceration
        4b   skin_ulceration
        4a   chest_wall
        3    size>50
        2    20<size<=50
        1c   10<size<=20
        1b   5<size<=10
        1a   1<size<=5
        1mi  size<=1
    """,
    n="""
        3c   supraclavicular_nodes
        3a   infraclavicular_nodes
        3a   positive>=10
        3b   internal_mammary_nodes axillary_nodes !pathological
        3b   internal_mammary_nodes axillary_nodes positive>4
        2b   internal_mammary_nodes !axillary_nodes !pathological
        2a   matted_nodes !pathological
        1mi  micrometastases
        2a   4<=positive<=9
        1c   internal_mammary_nodes axillary_nodes pathological
        1b   internal_mammary_nodes pathological
        1a   1<=positive<=3 pathological
        1    axillary_nodes !pathological
        +    nodes
        0    !nodes
    """,
    groups="""
        IV    M1
        IIIC  N3
        IIIB  T4 N0,1,2
        IIIA  T0,1,2,3 N2
        IIIA  T3 N1
        IIB   T3 N0
        IIB   T2 N1
        IIA   T2 N0
        IB    T0,1 N1mi
        IIA   T0,1 N1
        IA    T1 N0
        0     Tis N0
    """,
)
SCHEMES = (_BREAST,)
