#include "widgets/editor/Jobs.h"

#include <QDialog>
#include <QLabel>
#include <QProgressDialog>
#include <QThreadPool>
#include <QTimer>
#include <future>

namespace keyarc {

std::future<void> startJob(std::function<void(Progress&)> work, const std::shared_ptr<Progress>& progress)
{
    const auto task = std::make_shared<std::packaged_task<void(Progress&)>>(std::move(work));
    std::future<void> done = task->get_future();
    // Not the global pool, which Qt3D needs free in order to draw.
    static QThreadPool pool;
    pool.setMaxThreadCount(8);
    pool.start([task, progress] { (*task)(*progress); });
    return done;
}

bool runJob(QWidget* parent, const QString& label, std::function<void(Progress&)> work)
{
    using namespace std::chrono_literals;
    const auto progress = std::make_shared<Progress>();
    std::future<void> done = startJob(std::move(work), progress);
    if (done.wait_for(400ms) != std::future_status::ready) {
        QProgressDialog dialog(parent);
        auto* text = new QLabel(label);
        text->setTextFormat(Qt::PlainText);
        dialog.setLabel(text);
        dialog.setWindowTitle("Keyarc");
        dialog.setRange(0, 0);
        QTimer poll;
        QObject::connect(&poll, &QTimer::timeout, &dialog, [&] {
            if (done.wait_for(0ms) == std::future_status::ready) {
                dialog.accept();
            } else if (progress->fraction() > 0) {
                dialog.setMaximum(1001); // Never reached, since reaching the maximum closes the dialog.
                dialog.setValue(static_cast<int>(1000 * progress->fraction()));
            }
        });
        poll.start(30);
        if (dialog.exec() != QDialog::Accepted) {
            progress->cancel();
            return false;
        }
    }
    done.get();
    return true;
}

} // namespace keyarc
