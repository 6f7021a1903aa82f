#pragma once

#include "core/base/Progress.h"
#include "core/edit/keys/Clipboard.h"
#include "core/edit/keys/KeyEdits.h"
#include "core/eval/Evaluator.h"
#include "core/ops/History.h"
#include "core/ops/Parameter.h"

#include <QObject>

namespace keyarc {

struct Operation;
struct Outcome;

/// One thing that was done to the scene, with all that is needed to do it again.
struct Action {
    QString label;
    EditorState before;
    EditorState after;
    EditContext context; ///< Where it landed.
    bool resting = false;
    const Operation* operation = nullptr; ///< Null for a drag or a typed value.
    Arguments arguments;
    EditContext contextAfter; ///< An operation may move the playhead, or end a mode.
    bool restingAfter = false;
};

/// The open document, its history, the selection and the playhead. It is the only door for edits, from the window and
/// from scripts alike: it restores the invariants, checks the limits, and makes the undo step.
class SceneEditor : public QObject {
    Q_OBJECT

public:
    using Edit = std::function<void(EditorState&, const EditContext&)>;

    /// Takes over all that the other has, history included, and tells no one. The other must not be in a gesture.
    void copyFrom(const SceneEditor& other);
    /// A copy for another thread to read.
    [[nodiscard]] std::shared_ptr<const SceneEditor> snapshot() const;
    /// Takes back all that was done to a copy, as one undo step.
    void adopt(const SceneEditor& copy, const QString& label);
    /// Goes to the state and the modes in which the action was made, without an undo step.
    void rewindTo(const Action& action);

    [[nodiscard]] const EditorState& state() const { return m_state; }
    [[nodiscard]] const Document& document() const { return m_state.document; }
    [[nodiscard]] const Selection& selection() const { return m_state.selection; }
    [[nodiscard]] int clipIndex() const { return m_state.clip; }
    [[nodiscard]] const Clip& clip() const { return *document().clips[clipIndex()]; }
    [[nodiscard]] int layer() const { return m_state.layer; }
    [[nodiscard]] double frame() const { return m_frame; }
    [[nodiscard]] bool autoKey() const { return m_autoKey; }
    [[nodiscard]] bool subFrames() const { return m_subFrames; }
    [[nodiscard]] bool isFlat() const { return document().isFlat(); }
    [[nodiscard]] EditContext context() const { return {clipIndex(), m_frame, m_autoKey, layer(), m_stepping}; }
    [[nodiscard]] History& history() { return m_history; }
    [[nodiscard]] const History& history() const { return m_history; }
    [[nodiscard]] const Clipboard& clipboard() const { return m_clipboard; }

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

    /// Runs an operation as one undo step, and returns its report. Throws as Operation::outcome() does.
    QString apply(const QString& id, const Arguments& arguments, Progress& progress);
    /// The same for a widget: a refusal is announced, and gives false.
    bool perform(const QString& id, const Arguments& arguments = {});
    /// Takes the result of an operation that was run on a snapshot. It ends any gesture that previewed it.
    void commit(const Outcome& outcome);
    /// Makes a change to a copy of the state, and restores the invariants there.
    void applyTo(EditorState& state, EditContext context, const Edit& change) const;
    /// False if `work` throws, which is announced.
    bool attempt(const std::function<void()>& work);

    /// For what only the mouse or a field can say. One undo step, if the document changes.
    /// What `change` throws is announced, and nothing changes.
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
    /// Previews the state of an Outcome.
    void previewState(EditorState state);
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
    void selectFlight(int index);
    void selectStrip(const StripId& id);
    void selectClips(const QStringList& names);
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
    void acted(const keyarc::Action& action);
    /// Plain text for the status bar.
    void announced(const QString& message);
    /// The same, for what was refused or went wrong.
    void warned(const QString& message);

private:
    struct Gesture {
        EditorState start;
        EditContext context;
        bool inParts = false;
    };

    void finish(Action action, const Outcome* outcome = nullptr);
    void copyModesFrom(const SceneEditor& other);
    void restore(EditorState state);
    [[nodiscard]] const AddressValues* shownChanges() const;

    EditorState m_state;
    std::optional<Gesture> m_gesture;
    History m_history{[this](const EditorState& state) { restore(state); }};
    Clipboard m_clipboard;
    double m_frame = 1;
    bool m_autoKey = false;
    bool m_subFrames = false;
    bool m_playing = false;
    bool m_stepping = false;
    bool m_resting = false;
    // Each is kept once it is stale, so that the next can be made from it.
    mutable std::shared_ptr<const Evaluator> m_evaluator;
    mutable Pose m_pose;
    mutable std::optional<std::vector<ChannelId>> m_selectedChannels;
    mutable bool m_compiled = false;
    mutable bool m_posed = false;
};

} // namespace keyarc
