"""Oesophagus, stomach, colon and rectum."""

from dataclasses import replace

from cantemist_uima.oncology.derivation.scheme import Scheme

_ORGANS = "to_bone|to_brain|to_liver|to_lung|to_pleura|to_adrenal|to_skin|to_distant_nodes|to_other"
_PELVIC = "bladder|prostate|seminal_vesicle|uterus|vagina|adnexa|pelvic_wall"
_ABDOMINAL = "adjacent_organ|abdominal_wall|liver|pancreas|spleen|kidney|adrenal|diaphragm"
_BEYOND_MUSCLE = "subserosa|fat|adventitia|through_muscularis"

_COLORECTAL_GROUPS = """
    IIIC  T4b N1,2
    IIIC  T4a N2
    IIIC  T3 N2b
    IIIB  T3,4a N1
    IIIB  T2,3 N2a
    IIIB  T1,2 N2b
    IIIA  T1,2 N1
    IIIA  T1 N2a
    IIC   T4b N0
    IIB   T4a N0
    IIA   T3 N0
    I     T1,2 N0
    0     Tis N0
"""
# The appendix, C18.1, has a scheme of its own.
_COLORECTAL_8 = Scheme(
    "colon and rectum",
    (8,),
    "C18.0 C18.2 C18.3 C18.4 C18.5 C18.6 C18.7 C18.8 C18.9 C19 C20",
    t=f"""
        4b   {_ABDOMINAL}|{_PELVIC}|stomach
        4a   serosa
        3    {_BEYOND_MUSCLE}
        2    muscularis
        1    submucosa
    """,
    n="""
        2b   positive>=7
        2a   4<=positive<=6
        1b   2<=positive<=3
        1a   positive=1
        +    nodes
        1c   tumour_deposits !nodes
        0    !nodes
    """,
    m=f"""
        1c   to_peritoneum
        1b   2of:{_ORGANS}
        1a   {_ORGANS}
        1    distant
        0    !distant
    """,
    groups="IVC M1c\n IVB M1b\n IVA M1a" + _COLORECTAL_GROUPS,
)
_COLORECTAL_7 = replace(
    _COLORECTAL_8,
    editions=(7,),
    m=f"""
        1b   to_peritoneum
        1b   2of:{_ORGANS}
        1a   {_ORGANS}
        1    distant
        0    !distant
    """,
    groups="IVB M1b\n IVA M1a" + _COLORECTAL_GROUPS,
)
# Growth along the wall into the duodenum or the oesophagus is not T4.
_EARLY_STOMACH = """
    IIB   T2 N2
    IIB   T3 N1
    IIB   T4a N0
    IIA   T1 N2
    IIA   T2 N1
    IIA   T3 N0
    IB    T1 N1
    IB    T2 N0
    IA    T1 N0
    0     Tis N0
"""
_STOMACH_8 = Scheme(
    "stomach",
    (8,),
    "C16",
    t=f"""
        4b   {_ABDOMINAL}|colon
        4a   serosa
        3    {_BEYOND_MUSCLE}
        2    muscularis
        1b   submucosa
        1a   lamina_propria pathological
    """,
    n="""
        3b   positive>=16
        3a   7<=positive<=15
        2    3<=positive<=6
        1    1<=positive<=2
        +    nodes
        0    !nodes
    """,
    groups="""
        IVB   M1 !pathological
        IVA   T4b !pathological
        III   T3,4a N1,2,3 !pathological
        IIB   T3,4a N0 !pathological
        IIA   T1,2 N1,2,3 !pathological
        I     T1,2 N0 !pathological
        IV    M1
        IIIC  T3,4 N3b
        IIIC  T4b N3a
        IIIB  T1,2 N3b
        IIIB  T3,4a N3a
        IIIB  T4b N1,2
        IIIA  T2 N3a
        IIIA  T3,4a N2
        IIIA  T4a N1
        IIIA  T4b N0
        IIB   T1 N3a
    """
    + _EARLY_STOMACH,
)
_STOMACH_7 = replace(
    _STOMACH_8,
    editions=(7,),
    groups="""
        IV    M1
        IIIC  T4 N3
        IIIC  T4b N2
        IIIB  T3 N3
        IIIB  T4a N2
        IIIB  T4b N0,1
        IIIA  T2 N3
        IIIA  T3 N2
        IIIA  T4a N1
        IIB   T1 N3
    """
    + _EARLY_STOMACH,
)
# The clinical groups of the eighth edition differ by histology, and are left out.
_OESOPHAGUS_8 = Scheme(
    "oesophagus",
    (8,),
    "C15",
    t=f"""
        4b   great_vessels|vertebra|trachea
        4a   parietal_pleura|pericardium|diaphragm
        3    {_BEYOND_MUSCLE}
        2    muscularis
        1b   submucosa
        1a   lamina_propria pathological
    """,
    n="""
        3    positive>=7
        2    3<=positive<=6
        1    1<=positive<=2
        +    nodes
        0    !nodes
    """,
    groups="""
        IVB   M1
        IVA   T4b
        IVA   N3
        IVA   T4a N2
        IIIB  T4a N0,1 pathological
        IIIB  T3 N1,2 pathological
        IIIB  T2 N2 pathological
        IIIA  T2 N1 pathological
        IIIA  T1 N2 pathological
        IIB   T3 N0 pathological
        IIB   T1 N1 pathological
        IIA   T2 N0 pathological
        IB    T1b N0 pathological
        IA    T1a N0 pathological
        0     Tis N0
    """,
)
_OESOPHAGUS_7 = replace(
    _OESOPHAGUS_8,
    editions=(7,),
    groups="""
        IV    M1
        IIIC  T4b
        IIIC  N3
        IIIC  T4a N1,2
        IIIB  T3 N2
        IIIA  T4a N0
        IIIA  T3 N1
        IIIA  T1,2 N2
        IIB   T1,2 N1
        IIA   T3 N0
        IB    T2 N0
        IA    T1 N0
        0     Tis N0
    """,
)
SCHEMES = (_COLORECTAL_8, _COLORECTAL_7, _STOMACH_8, _STOMACH_7, _OESOPHAGUS_8, _OESOPHAGUS_7)
