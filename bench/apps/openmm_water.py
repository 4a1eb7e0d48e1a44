"""OpenMM's steps of a 3 nm box of water, against its CPU platform. The checksum is the starting energy."""
import time

import openmm
from openmm import app, unit

from workload import ON_OPENCL, chosen, print_row

BATCHES, STEPS = 8, 15


def main() -> None:
    chosen([])
    field, model = app.ForceField("tip3p.xml"), app.Modeller(app.Topology(), [])
    model.addSolvent(field, boxSize=openmm.Vec3(3, 3, 3))
    system = field.createSystem(model.topology, nonbondedMethod=app.PME, nonbondedCutoff=0.9, constraints=app.HBonds)
    integrator = openmm.LangevinMiddleIntegrator(300, 1, 0.002)
    integrator.setRandomNumberSeed(1)
    platform = openmm.Platform.getPlatformByName("OpenCL" if ON_OPENCL else "CPU")

    start = time.perf_counter()
    context = openmm.Context(system, integrator, platform)
    context.setPositions(model.positions)
    energy = context.getState(getEnergy=True).getPotentialEnergy().value_in_unit(unit.kilojoule_per_mole)
    ends = []
    for steps in [1] + [STEPS] * BATCHES:
        integrator.step(steps)
        context.getState(getPositions=True)
        ends.append(time.perf_counter() - start)
    step_times = [(end - before) / STEPS for before, end in zip(ends, ends[1:])]
    print_row("openmm_pme", ends[0], min(step_times), energy)
    print_row(f"openmm_{BATCHES * STEPS}_steps", ends[-1], sum(step_times) / BATCHES, energy)


if __name__ == "__main__":
    main()
