"""Hepatocellular carcinoma, intrahepatic bile ducts and exocrine pancreas."""

from dataclasses import replace

from cantemist_uima.oncology.derivation.scheme import Scheme

_NEIGHBOURS = "adjacent_organ|diaphragm|abdominal_wall|stomach|colon|duodenum|adrenal|kidney"

_LIVER_8 = Scheme(
    "liver",
    (8,),
    "C22.0",
    "8170-8175",
    t=f"""
        4    portal_or_hepatic_vein|{_NEIGHBOURS}
        3    multifocal size>50
        2    multifocal size<=50
        2    lvi size>20
        1b   size>20 resection
        1a   size<=20
    """,
    groups="""
        IVB   M1
        IVA   N1
        IIIB  T4 N0
        IIIA  T3 N0
        II    T2 N0
        IB    T1b N0
        IA    T1a N0
    """,
)
_LIVER_7 = replace(
    _LIVER_8,
    editions=(7,),
    t=f"""
        4    {_NEIGHBOURS}
        3b   portal_or_hepatic_vein
        3a   multifocal size>50
        2    multifocal size<=50
        2    lvi
        1    size>0 resection
    """,
    groups="""
        IVB   M1
        IVA   N1
        IIIC  T4 N0
        IIIB  T3b N0
        IIIA  T3a N0
        II    T2 N0
        I     T1 N0
    """,
)
_BILE_DUCTS_8 = Scheme(
    "intrahepatic bile ducts",
    (8,),
    "C22",
    "8160 8161 8180",
    t=f"""
        4    {_NEIGHBOURS}
        3    serosa
        2    lvi|multifocal
        1b   size>50 resection
        1a   size<=50 resection
    """,
    groups="""
        IV    M1
        IIIB  N1
        IIIB  T4
        IIIA  T3 N0
        II    T2 N0
        IB    T1b N0
        IA    T1a N0
        0     Tis N0
    """,
)
_BILE_DUCTS_7 = replace(
    _BILE_DUCTS_8,
    editions=(7,),
    t=f"""
        3    serosa|{_NEIGHBOURS}
        2b   multifocal
        2a   lvi
        1    size>0 resection
    """,
    groups="""
        IVB  M1
        IVA  N1
        IVA  T4
        III  T3 N0
        II   T2 N0
        I    T1 N0
        0    Tis N0
    """,
)
_PANCREAS_GROUPS = """
    III  T4
    IIB  T1,2,3 N1
    IIA  T3 N0
    IB   T2 N0
    IA   T1 N0
    0    Tis N0
"""
_PANCREAS_8 = Scheme(
    "pancreas",
    (8,),
    "C25",
    t="""
        4    coeliac_or_mesenteric_artery
        3    size>40
        2    20<size<=40
        1c   10<size<=20
        1b   5<size<=10
        1a   size<=5
    """,
    n="""
        2    positive>=4
        1    1<=positive<=3
        +    nodes
        0    !nodes
    """,
    groups="IV M1\n III N2" + _PANCREAS_GROUPS,
)
_PANCREAS_7 = Scheme(
    "pancreas",
    (7,),
    "C25",
    "8000-8576",
    t=f"""
        4    coeliac_or_mesenteric_artery
        3    fat|bile_duct|spleen|muscularis|{_NEIGHBOURS}
        2    size>20
        1    size<=20
    """,
    groups="IV M1" + _PANCREAS_GROUPS,
)
SCHEMES = (_LIVER_8, _LIVER_7, _BILE_DUCTS_8, _BILE_DUCTS_7, _PANCREAS_8, _PANCREAS_7)
