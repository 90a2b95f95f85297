<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/**
 * Runs a draft once, as a Discovery task that lasts only until the server has started it. The runner then writes its
 * progress to a file, which formats/trial.ts describes.
 */
final class Trials
{
    public const MACRO = '_trial_';

    /** In a column that applications do not use. The next one has the time at which the trial was made. */
    public const MARK = 'playwright-trial';

    /** Under the minute after which a proxy gives up on a request. */
    private const WAIT_SECONDS = 50;

    private string $id;

    /** The id comes from the login and the page's own random name, so no one else can read or stop the trial. */
    public function __construct(string $name)
    {
        $this->id = substr(hash_hmac('sha256', $name, Console::csrfToken()), 0, 32);
    }

    /** Returns once the run has begun. `$of` is the task whose last good run a failure is compared with. */
    public function start(TaskForm $form, Definition $definition, ?Task $of): void
    {
        // This request is what removes the task, so it has to outlast a closed tab.
        ignore_user_abort(true);
        set_time_limit(2 * self::WAIT_SECONDS);
        $task = Database::transaction(function () use ($form, $definition, $of): Task {
            $task = $form->saveAsNew($definition, [self::MACRO => trim("$this->id {$of?->md5}")]);
            Database::update('trecon_task', ['field2' => self::MARK, 'field3' => (string) time()], 'id_rt', $task->id);
            return $task;
        });
        Console::audit('Tried a draft' . ($of ? " of task #$of->id ($of->name)" : ''));
        try {
            $this->awaitStart($task);
        } finally {
            Database::change('DELETE FROM trecon_task WHERE id_rt = ?', [$task->id]);
        }
    }

    public function progress(): ?string
    {
        return KeptRuns::read('trials', "$this->id.json");
    }

    public function stop(): void
    {
        touch($this->stopFile());
    }

    /** For a request that was killed while it waited, and a trial that was stopped too late to notice. */
    public static function removeAbandoned(): void
    {
        $before = time() - 2 * self::WAIT_SECONDS;
        Database::change('DELETE FROM trecon_task WHERE field2 = ? AND field3 < ?', [self::MARK, $before]);
        foreach (glob(Package::spool() . '/discovery/' . Console::PACKAGE . '.*.stop') ?: [] as $file) {
            if (@filemtime($file) < $before) {
                @unlink($file);
            }
        }
    }

    private function awaitStart(Task $task): void
    {
        for ($until = time() + self::WAIT_SECONDS; time() < $until; usleep(200_000)) {
            $hasEnded = Task::withId($task->id)?->state === 'idle';
            clearstatcache();
            if ($this->progress() !== null || is_file($this->stopFile())) {
                return;
            }
            if ($hasEnded) {
                $summary = Database::row('SELECT summary FROM trecon_task WHERE id_rt = ?', [$task->id])['summary'];
                $said = json_decode($summary, true)[0] ?? '';
                throw new Refusal(
                    "The trial's progress did not reach the console, which must be able to read the server's "
                        . 'discovery/tmp/playwright. ' . Console::plain(is_array($said) ? $said['info'] : $said),
                    502,
                );
            }
        }
        throw new Refusal('The Discovery server did not take the trial. It is stopped, or another task holds it.', 504);
    }

    private function stopFile(): string
    {
        return Package::spool() . '/discovery/' . Console::PACKAGE . ".$this->id.stop";
    }
}
