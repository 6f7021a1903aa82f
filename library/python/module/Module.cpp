#include "library/python/ScriptScene.h"

PYBIND11_MODULE(keyarc, module)
{
    keyarc::bindModule(module);
}
