#include "widgets/window/dialogs/FormatFields.h"

namespace keyarc {
namespace {

const std::array<Vec2, 3> fixedPivots{Vec2(0.5, 0.5), Vec2(0.5, 1), Vec2(0, 0)};

} // namespace

FormatFields::FormatFields(QFormLayout& form, const SceneEditor& editor)
    : QObject(&form)
    , m_form(form)
    , m_editor(editor)
    , m_step(new NumberField("Frame step", {.step = 0.05, .decimals = 0, .minimum = 1, .maximum = 1000}))
{
    m_step->setValue(1);
    m_step->setToolTip("Draw only every nth frame. In a video or a sheet, each lasts until the next");
    form.addRow("Frame step", m_step);
    m_quality->setItems({"Low", "Medium", "High", "Best"}, static_cast<int>(VideoQuality::High));
    m_quality->setToolTip("A lower one makes a smaller file");
    form.addRow("Quality", m_quality);
    const auto addSwitch = [&](QCheckBox* box, const QString& name, const QString& help) {
        box->setObjectName(name);
        box->setToolTip(help);
        form.addRow(QString(), box);
    };
    addSwitch(m_sheet, "Sprite sheet", "Trim the frames, and pack them into one PNG for a game engine");
    m_pivot->addItems({"Centre", "Bottom centre", "Top left", "Where the selected node is"});
    m_pivot->setToolTip("The point of each frame that an engine puts at the sprite’s position");
    form.addRow("Pivot", m_pivot);
    addSwitch(m_transparent, m_transparent->text(), "Leave the background out. An MP4 cannot");
    addSwitch(m_sound, "Sound", "Mix the clip’s sounds into the video");
    addSwitch(m_burnIn, "Burn-in", "Write them along the edges of the picture, for review");
    m_sound->setChecked(true);
    connect(m_sheet, &QCheckBox::clicked, this, &FormatFields::setSheet);
    showRows();
}

void FormatFields::setExtension(const QString& extension)
{
    m_movie = movieFormatOf('.' + extension);
    showRows();
}

void FormatFields::setSheet(bool on)
{
    m_sheet->setChecked(on);
    on ? m_transparent->setChecked(true) : void();
    showRows();
}

void FormatFields::showRows()
{
    m_form.setRowVisible(m_quality, m_movie != nullptr);
    m_form.setRowVisible(m_sheet, !m_movie);
    m_form.setRowVisible(m_pivot, isSheet());
    m_form.setRowVisible(m_sound, m_movie && !m_movie->soundOptions.isEmpty());
    m_transparent->setEnabled(!m_movie || m_movie->holdsAlpha);
    m_transparent->setChecked(m_transparent->isChecked() && (!m_movie || m_movie->holdsAlpha));
}

void FormatFields::fill(RenderSettings& settings) const
{
    settings.step = static_cast<int>(m_step->value());
    settings.quality = static_cast<VideoQuality>(m_quality->currentIndex());
    settings.sheet = isSheet();
    settings.transparent = m_transparent->isChecked();
    settings.sound = m_sound->isChecked();
    settings.burnsIn = m_burnIn->isChecked();
    if (m_pivot->currentIndex() < std::ssize(fixedPivots)) {
        settings.pivot = fixedPivots[m_pivot->currentIndex()];
    } else if (settings.sheet && m_editor.selection().nodes.empty()) {
        throw Error("Select the node that the pivot is to be on, or choose another pivot.");
    } else {
        settings.pivotNode = m_editor.selection().active();
    }
}

QVariantMap FormatFields::state() const
{
    QVariantMap kept{
        {"step", m_step->value()}, {"quality", m_quality->currentIndex()}, {"pivot", m_pivot->currentIndex()}};
    for (const QCheckBox* box : {m_sheet, m_transparent, m_sound, m_burnIn}) {
        kept[box->objectName()] = box->isChecked();
    }
    return kept;
}

void FormatFields::restoreState(const QVariantMap& kept)
{
    m_step->setValue(std::max(kept.value("step").toDouble(), 1.0));
    m_quality->setCurrentIndex(kept.value("quality", m_quality->currentIndex()).toInt());
    m_pivot->setCurrentIndex(kept.value("pivot").toInt());
    for (QCheckBox* box : {m_sheet, m_transparent, m_sound, m_burnIn}) {
        box->setChecked(kept.value(box->objectName(), box->isChecked()).toBool());
    }
    showRows();
}

} // namespace keyarc
