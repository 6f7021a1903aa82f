#include "widgets/window/Examples.h"

namespace keyarc {

std::span<const Example> examples()
{
    static const Example table[] = {
        {"bouncing-ball", "Bouncing ball", "Contact tangents, squash and stretch, in 2D", "Ball", 18},
        {"logo-sting", "Logo sting", "Trim, staggered letters and a matte, for Lottie", "Mark", 80},
        {"cut-out-fox", "Cut-out fox", "SVG art on joints, with slots and a tail that bends", "Wrist L", 26},
        {"walk-cycle", "Walk cycle", "A skinned figure with IK legs and planted feet", "Foot L target", 0},
        {"joined-shot", "Joined shot", "An idle, a walk, a turn and a wave, as strips", "Hips", 172},
        {"somersault", "Somersault", "A flight that corrects the keys, and a cape on springs", "Hips", 26},
        {"fly-through", "Fly-through", "A plane that banks along a path, filmed by two cameras", "Plane", 84},
        {"waving-flag", "Waving flag", "Lattices that are driven by waves, without keys", "Wind", 10},
        {"swept-lattice", "Swept lattice", "A bulge that travels along a hose", "Gulp", 40},
        {"propeller-and-strut", "Propeller and strut", "For comparing the methods of motion blur", "Propeller", 0},
        {"spinning-planet", "Spinning planet", "A figure on a fast spin, which only Exact blur gets right", "Rider", 0},
    };
    return table;
}

} // namespace keyarc
