#pragma once

#include "core/edit/keys/KeyEdits.h"
#include "core/eval/Evaluator.h"

#include <QObject>
#include <QUndoStack>

namespace keyarc {

struct Selection {
    std::vector<NodeId> nodes; ///< The last is the active one.
    KeySelection keys;
    std::vector<int> points; ///< The active node's control points or, with a shape, its vertices. They ascend.
    int plant = -1;          ///< An index into the clip's plants, in place of any keys.
    int shape = -1;          ///< The active node's shape key that is being edited.

    [[nodiscard]] bool contains(NodeId id) const { return std::ranges::find(nodes, id) != nodes.end(); }
    [[nodiscard]] NodeId active() const { return nodes.empty() ? noNode : nodes.back(); }
    bool operator==(const Selection&) const = default;
};

/// What an undo step restores.
struct EditorState {
    Document document;
    Selection selection;
    int clip = 0;
    int layer = baseLayer; ///< The one that takes new keys.
};

enum class SelectMode { Replace, Add, Remove, Toggle };

/// The open document, its history, the selection and the playhead. Every panel reads and edits through this.
class Editor : public QObject {
    Q_OBJECT

public:
    using Edit = std::function<void(EditorState&, const EditContext&)>;

    Editor();

    [[nodiscard]] const EditorState& state() const { return m_state; }
    [[nodiscard]] const Document& document() const { return m_state.document; }
    [[nodiscard]] const Selection& selection() const { return m_state.selection; }
    [[nodiscard]] int clipIndex() const { return m_state.clip; }
    [[nodiscard]] const Clip& clip() const { return *document().clips[clipIndex()]; }
    [[nodiscard]] int layer() const { return m_state.layer; }
    [[nodiscard]] double frame() const { return m_frame; }
    [[nodiscard]] bool autoKey() const { return m_autoKey; }
    [[nodiscard]] bool subFrames() const { return m_subFrames; }
    [[nodiscard]] bool isFlat() const { return document().scene.choice<Space>(Property::Space) == Space::TwoD; }
    [[nodiscard]] EditContext context() const { return {clipIndex(), m_frame, m_autoKey, layer(), m_stepping}; }
    [[nodiscard]] QUndoStack& history() { return m_history; }

    /// The channels on the active layer of the selected nodes or, with none, of everything.
    [[nodiscard]] std::vector<ChannelId> selectedChannels() const;

    /// These references last until the next change.
    [[nodiscard]] const Evaluator& evaluator() const { return *sharedEvaluator(); }
    [[nodiscard]] const Pose& pose() const;
    [[nodiscard]] const std::shared_ptr<const Evaluator>& sharedEvaluator() const;
    /// What the pose shows in place of the keyed motion.
    [[nodiscard]] AddressValues poseChanges() const;

    /// Starts afresh, with no history or auto-key. New keys step if the first clip is only stepped poses.
    void open(Document document);

    /// One undo step, if the document changes. What `change` throws is announced, and nothing changes.
    void edit(const QString& label, const Edit& change);
    /// A function that makes that edit, for a command to run.
    [[nodiscard]] std::function<void()> editing(const QString& label, const Edit& change);

    /// A gesture previews changes, each made afresh from the state at its start, and ends as one undo step or none.
    void beginGesture() { beginGesture(context()); }
    /// One that lands elsewhere than the playhead.
    void beginGesture(const EditContext& context);
    /// False if the change was refused, which is announced and leaves the last preview showing.
    bool preview(const Edit& change);
    /// Previews an edited excerpt() of the gesture's start. Its cost does not grow with the rest of the scene's
    /// animation.
    void previewPart(const Document& part);
    void commitGesture(const QString& label);
    void cancelGesture();
    [[nodiscard]] bool inGesture() const { return m_gesture.has_value(); }

    /// The state that the gesture in hand started from, or null.
    [[nodiscard]] const EditorState* gestureStart() const { return m_gesture ? &m_gesture->start : nullptr; }

    // These are not edits.
    void select(std::span<const NodeId> nodes, SelectMode mode = SelectMode::Replace);
    void selectKeys(const KeySelection& keys, SelectMode mode = SelectMode::Replace);
    /// Also selects the nodes that the keys belong to.
    void selectKeysAndNodes(const KeySelection& keys, SelectMode mode);
    void selectPoints(std::span<const int> points, SelectMode mode = SelectMode::Replace);
    void selectPlant(int index);
    /// While a shape key is edited, the pose shows it at full weight. -1 ends that.
    void editShape(int shape);
    void setClip(int index);
    void setLayer(int layer);
    void setFrame(double frame);
    void setAutoKey(bool on);
    void setSubFrames(bool on);
    void setStepping(bool on);
    [[nodiscard]] bool isStepping() const { return m_stepping; }
    /// While resting, the pose is that of a restView(), and transforms change the rest pose. Keying, playing or going
    /// to another frame ends it.
    void setResting(bool on);
    [[nodiscard]] bool isResting() const { return m_resting; }
    /// While playing, the pose is the keyed motion without unkeyed changes, but for those being dragged.
    void setPlaying(bool playing);
    [[nodiscard]] bool isPlaying() const { return m_playing; }

    /// The nearest frame that the mouse may land on.
    [[nodiscard]] double snapFrame(double frame) const;

signals:
    void opened();
    /// Also when another clip is chosen.
    void documentChanged();
    void selectionChanged();
    void frameChanged();
    /// Follows any change of the document, the clip or the frame.
    void poseChanged();
    void modesChanged();
    void clipChosen();
    void gestureEnded();
    /// Plain text for the status bar.
    void announced(const QString& message);
    /// The same, for what was refused or went wrong.
    void warned(const QString& message);

private:
    class Step;
    struct Gesture {
        EditorState start;
        EditContext context;
        bool inParts = false;
    };

    void apply(const Edit& change, EditorState& state, EditContext context) const;
    /// False if `work` throws, which is announced.
    bool attempt(const std::function<void()>& work);
    void restore(EditorState state);
    [[nodiscard]] const AddressValues* shownChanges() const;

    EditorState m_state;
    std::optional<Gesture> m_gesture;
    QUndoStack m_history;
    double m_frame = 1;
    bool m_autoKey = false;
    bool m_subFrames = false;
    bool m_playing = false;
    bool m_stepping = false;
    bool m_resting = false;
    // Each is kept once it is stale, so that the next can be made from it.
    mutable std::shared_ptr<const Evaluator> m_evaluator;
    mutable Pose m_pose;
    mutable bool m_compiled = false;
    mutable bool m_posed = false;
};

} // namespace keyarc
