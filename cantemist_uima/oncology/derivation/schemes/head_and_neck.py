"""Mouth, pharynx and larynx. The eighth edition's oropharynx depends on p16, which is not read, so it is left out."""

from dataclasses import replace

from cantemist_uima.oncology.derivation.scheme import Scheme

_MOUTH = "C00.3 C00.4 C00.5 C02.0 C02.1 C02.2 C02.3 C02.8 C02.9 C03 C04 C05.0 C05.9 C06"
_OROPHARYNX = "C01 C02.4 C05.1 C05.2 C09 C10"
_T4 = """
    4b   carotid_artery|prevertebral_fascia
    4a   bone
"""
_BY_SIZE = """
    3    size>40
    2    20<size<=40
    1    size<=20
"""
_FEW_NODES = """
    2c   contralateral_nodes
    2b   positive>=2
    2a   positive=1 30<node_size<=60
    1    positive=1
    +    nodes
    0    !nodes
"""
_GROUPS = """
    IVC  M1
    IVB  T4b
    IVB  N3
    IVA  T4a
    IVA  T1,2,3 N2
    III  T3 N0,1
    III  T1,2 N1
    II   T2 N0
    I    T1,1a,1b N0
    0    Tis N0
"""
_N_7 = "3 node_size>60\n" + _FEW_NODES
_N_8 = (
    """
    3b   extranodal positive>=2
    3b   extranodal node_size>30
    3b   extranodal !pathological
    2a   extranodal positive=1
    3a   node_size>60
"""
    + _FEW_NODES
)
_MOUTH_8 = Scheme(
    "oral cavity",
    (8,),
    _MOUTH,
    t=_T4
    + """
        4a   size>40 depth>10
        3    size>40
        3    20<size<=40 depth>10
        2    20<size<=40 depth<=10
        2    size<=20 depth>5
        1    size<=20 depth<=5
    """,
    n=_N_8,
    groups=_GROUPS,
)
_MOUTH_7 = Scheme(
    "oral cavity and oropharynx", (7,), f"{_MOUTH} {_OROPHARYNX}", t=_T4 + _BY_SIZE, n=_N_7, groups=_GROUPS
)
# Their lower categories depend on subsites and on the mobility of the cords, so only stated ones are used.
_LARYNX_8 = Scheme(
    "larynx and hypopharynx",
    (8,),
    "C12 C13 C32",
    t="""
        4b   carotid_artery|prevertebral_fascia
        4a   through_cartilage|strap_muscle
    """,
    n=_N_8,
    groups=_GROUPS,
)
_LARYNX_7 = replace(_LARYNX_8, editions=(7,), n=_N_7)
SCHEMES = (_MOUTH_8, _MOUTH_7, _LARYNX_8, _LARYNX_7)
