"""The similarity stage: the patient's phenotypes against every disease and gene."""

from phenosieve.npy import pack_arrays, unpack_arrays
from phenosieve.pipeline.plan import Plan
from phenosieve.pipeline.workspace import Workspace
from phenosieve.scoring.model import Similarities, load_model

_KEY = "similarities.npy"


def similarity(space: Workspace, plan: Plan) -> None:
    bundle = space.open_bundle(plan.bundle_assembly)
    model = load_model(plan.case.options.model, bundle)
    space.work.write(_KEY, pack_arrays(model.compare(plan.case, space.open_ic_tables(bundle))))


def load_similarities(space: Workspace) -> Similarities:
    return unpack_arrays(space.work.read(_KEY))
