"""Lung and pleural mesothelioma."""

from dataclasses import replace

from cantemist_uima.oncology.derivation.scheme import Scheme

_CENTRAL = "mediastinum|heart|great_vessels|trachea|recurrent_nerve|oesophagus|vertebra|carina|nodule_in_other_lobe"
_WALL = "chest_wall|parietal_pleura|phrenic_nerve|pericardium|nodule_in_same_lobe"
_BEYOND_CHEST = "to_bone|to_brain|to_liver|to_peritoneum|to_adrenal|to_skin|to_distant_nodes|to_other"

_LUNG_8 = Scheme(
    "lung",
    (8,),
    "C34",
    "8000-8576 8972 8980 8982",
    t=f"""
        4    {_CENTRAL}|diaphragm
        4    size>70
        3    {_WALL}
        3    50<size<=70
        2b   40<size<=50
        2a   30<size<=40
        2a   visceral_pleura|main_bronchus size<=40
        2    visceral_pleura|main_bronchus
        1mi  minimally_invasive
        1c   20<size<=30
        1b   10<size<=20
        1a   size<=10
    """,
    n="""
        3    contralateral_nodes|supraclavicular_nodes
        2    mediastinal_nodes
        1    hilar_nodes
        +    nodes
        0    !nodes
    """,
    m=f"""
        1c   2of:{_BEYOND_CHEST}
        1c   {_BEYOND_CHEST} several_metastases
        1b   {_BEYOND_CHEST} single_metastasis
        1    {_BEYOND_CHEST}
        1a   to_lung|to_pleura
        1    distant
        0    !distant
    """,
    groups="""
        IVB     M1c
        IVA     M1a,1b
        IIIC    T3,4 N3
        IIIB    T1,2 N3
        IIIB    T3,4 N2
        IIIA    T1,2 N2
        IIIA    T3,4 N1
        IIIA    T4 N0
        IIB     T1,2 N1
        IIB     T3 N0
        IIA     T2b N0
        IB      T2a N0
        IA3     T1c N0
        IA2     T1b N0
        IA1     T1mi,1a N0
        0       Tis N0
    """,
)
_LUNG_7 = replace(
    _LUNG_8,
    editions=(7,),
    t=f"""
        4    {_CENTRAL}
        3    {_WALL}|diaphragm
        3    size>70
        2b   50<size<=70
        2a   30<size<=50
        2a   visceral_pleura|main_bronchus size<=50
        2    visceral_pleura|main_bronchus
        1b   20<size<=30
        1a   size<=20
    """,
    m=f"""
        1b   {_BEYOND_CHEST}
        1a   to_lung|to_pleura
        1    distant
        0    !distant
    """,
    groups="""
        IV    M1
        IIIB  N3
        IIIB  T4 N2
        IIIA  T1,2,3 N2
        IIIA  T3,4 N1
        IIIA  T4 N0
        IIB   T2b N1
        IIB   T3 N0
        IIA   T1,2a N1
        IIA   T2b N0
        IB    T2a N0
        IA    T1 N0
        0     Tis N0
    """,
)
_MESOTHELIOMA_8 = Scheme(
    "pleural mesothelioma",
    (8,),
    "C38.4",
    "9050-9053",
    n="""
        2    contralateral_nodes|supraclavicular_nodes
        1    mediastinal_nodes|hilar_nodes|internal_mammary_nodes
        +    nodes
        0    !nodes
    """,
    groups="""
        IV    M1
        IIIB  T4
        IIIB  N2
        IIIA  T3 N1
        II    T1,2 N1
        IB    T2,3 N0
        IA    T1 N0
    """,
)
_MESOTHELIOMA_7 = replace(
    _MESOTHELIOMA_8,
    editions=(7,),
    n="""
        3    contralateral_nodes|supraclavicular_nodes
        2    mediastinal_nodes|internal_mammary_nodes
        1    hilar_nodes
        +    nodes
        0    !nodes
    """,
    groups="""
        IV   M1
        IV   T4
        IV   N3
        III  T3
        III  N1,2
        II   T2 N0
        IB   T1b N0
        IA   T1a N0
    """,
)
SCHEMES = (_LUNG_8, _LUNG_7, _MESOTHELIOMA_8, _MESOTHELIOMA_7)
