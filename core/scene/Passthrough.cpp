#include "core/scene/Passthrough.h"

#include <ranges>

namespace keyarc {

Passthrough withIdsReplaced(Passthrough passthrough, const std::function<int(int)>& replace)
{
    for (Fragment& fragment : passthrough | std::views::values) {
        for (Reference& reference : fragment.references) {
            if (const int id = reference.id.value_or(0); id != 0) {
                reference.id = replace(id);
            }
        }
    }
    return passthrough;
}

} // namespace keyarc
