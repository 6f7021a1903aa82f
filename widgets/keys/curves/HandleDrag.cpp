#include "widgets/keys/curves/HandleDrag.h"

namespace keyarc {

HandleDrag::HandleDrag(SceneEditor& editor, std::vector<Plot> plots, HandleRef handle, std::vector<HandleRef> others,
                       const Pointer& press)
    : EditDrag(editor, "Move handle")
    , m_plots(std::move(plots))
    , m_handles(std::move(others))
    , m_press(press.position)
{
    m_handles.insert(m_handles.begin(), handle);
}

Key HandleDrag::movedKey(const HandleRef& handle, const Pointer& pointer) const
{
    const Plot& plot = m_plots[handle.plot];
    const Graph& graph = *plot.graph;
    Vec2 offset = graph.handle(handle.index, handle.side, plot.id.line)
        + (pointer.position - m_press).cwiseQuotient(Vec2(plot.time.scale, plot.value.scale));
    if (pointer.shift()) {
        offset.y() = 0;
    }
    Key key = graph.keyWithHandle(handle.index, handle.side, plot.id.line, offset);
    if (pointer.control()) {
        key.shape.broken = true;
        key.shape.handle(opposite(handle.side)) = handleAt(graph.curve(), handle.index, opposite(handle.side));
    }
    return key;
}

void HandleDrag::move(const Pointer& pointer)
{
    std::map<std::pair<ChannelId, int>, Key> keys;
    KeySelection moved;
    for (const HandleRef& handle : m_handles) {
        const ChannelId& id = m_plots[handle.plot].id.channel;
        const Key& key = keys.try_emplace({id, handle.index}, movedKey(handle, pointer)).first->second;
        moved = united(moved, {{id, {key.frame}}});
    }
    editor().preview([&](EditorState& state, const EditContext&) {
        changeKeys(state.document, state.clip, moved,
                   [&](const ChannelId& id, const Curve&, int index) { return keys.at({id, index}); });
    });
}

QString HandleDrag::hint() const
{
    return "Ctrl: break from the other handle   ·   Shift: keep level   ·   Esc: cancel";
}

} // namespace keyarc
