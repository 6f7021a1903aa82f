#pragma once

#include "widgets/viewport/ViewportPanel.h"
#include "widgets/window/files/SceneFiles.h"

namespace keyarc {

/// The commands that add, select and rearrange nodes.
class NodeCommands {
public:
    NodeCommands(Editor& editor, Commands& commands, ViewportPanel& viewports, SceneFiles& files);

    /// Shows a message if the picture cannot be read.
    void addImage(const QString& path);

private:
    void registerAdding();
    void registerSelecting();
    void registerArranging();
    void registerCameras();
    void add(NodeType type, const QString& name, const std::function<void(Node&)>& complete = {});

    void setFlag(const QString& label, Property flag, bool on);

    Editor& m_editor;
    Commands& m_commands;
    ViewportPanel& m_viewports;
    SceneFiles& m_files;
};

} // namespace keyarc
