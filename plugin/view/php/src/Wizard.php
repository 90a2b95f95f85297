<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/**
 * One request to this package's wizard. Pandora would garble the values, show the secrets and store any macro that a
 * form names. So the values go through `TaskForm`: they are saved before its page runs, and put into its HTML after.
 */
final class Wizard
{
    /** No form shows this macro, and it is empty in every task but a trial. */
    private const UNUSED = Trials::MACRO;

    /** The console's lists hide an option whose value is empty, so a choice could never be undone. */
    private const NONE = '(none)';

    private string $refusal = '';

    /** @var array<string, string> What was typed and refused, to be shown again. */
    private array $unsaved = [];

    public function __construct(private ?Task $task)
    {
    }

    public function intercept(): void
    {
        $action = Request::parameter('action');
        Rights::requireManaging($action === 'task_definition_form' ? (int) Request::parameter('group') : null);
        try {
            match (true) {
                $action === 'process_macro' => $this->saveValues(),
                $action === 'task_definition_form' && $this->task !== null => $this->prepareDefinition(),
                default => null,
            };
        } catch (Refusal $refusal) {
            $again = $refusal->getCode() === 409 ? ' Saving again replaces their values with these.' : '';
            $this->refusal = "Nothing was saved. {$refusal->getMessage()}$again";
            $_POST = ['action' => '', 'complete_button' => '', 'page' => $_POST['playwright_page'] ?? '0'] + $_POST;
        }
        // Before the page reads them, so that it never has a secret in the clear.
        $form = $this->form();
        $isSaved = $action !== '' && $this->refusal === '';
        ob_start(function (string $html) use ($form, $isSaved): string {
            try {
                return $this->mended($html, $isSaved ? $this->afterSave($html) : $form);
            } catch (\Throwable $thrown) {
                error_log("Playwright transactions: $thrown");
                return "This task cannot be shown. The web server's error log says why.";
            }
        });
    }

    private function form(): TaskForm
    {
        $open = static fn (TaskForm $form): TaskForm => $form->open();
        return $this->task === null ? $open(new TaskForm(null)) : TaskForm::locked($this->task->id, $open);
    }

    private function saveValues(): void
    {
        TaskForm::locked($this->task?->id ?? -1, function (TaskForm $form): void {
            $named = explode(',', Request::parameter('name_fields'));
            $typed = [];
            foreach ($form->open()->answer['fields'] as $field) {
                if (in_array($field['macro'], $named, true)) {
                    $value = Request::parameter($field['macro']);
                    $typed[$field['macro']] = match ($field['type']) {
                        'checkbox' => (string) (int) $value,
                        'select' => $value === self::NONE ? '' : $value,
                        default => $value,
                    };
                }
                if (isset($typed[$field['macro']]) && empty($field['sealed'])) {
                    $this->unsaved[$field['macro']] = $typed[$field['macro']];
                }
            }
            $form->requireRevision(Request::parameter('playwright_revision') ?: $form->revision());
            $form->save($typed);
            $this->unsaved = [];
        });
        // The page still has to complete the set-up, and it insists on a field to save.
        $_POST = ['name_fields' => self::UNUSED, self::UNUSED => '', self::UNUSED . 'type' => ''] + $_POST;
    }

    private function prepareDefinition(): void
    {
        TaskForm::locked($this->task->id, static function (TaskForm $form, Task $task): void {
            $form->requireRevision(Request::parameter('playwright_revision') ?: $form->revision());
            Versions::add($task, $form->open(), '');
        });
    }

    /** The page has stored the task's definition by now. Of a new task, only its links tell the id. */
    private function afterSave(string $html): TaskForm
    {
        $before = $this->task;
        $id = $before?->id ?? (preg_match('/&id_task=([0-9]+)/', $html, $match) === 1 ? (int) $match[1] : null);
        if ($id === null) {
            return $this->form();
        }
        return TaskForm::locked($id, function (TaskForm $form, Task $task) use ($before): TaskForm {
            $this->task = $task;
            Versions::add($task, $form->open(), Console::user());
            $before?->moveAgentsTo($task->groupId);
            $task->audit($before === null ? 'Created in the wizard' : 'Saved in the wizard');
            return $form;
        });
    }

    private function mended(string $html, TaskForm $form): string
    {
        foreach ($form->answer['fields'] as $field) {
            $macro = $field['macro'];
            $type = is_string($field['select_data'] ?? null) ? 'list' : $field['type'];
            $at = strpos($html, " name=\"$macro\"");
            if ($at !== false) {
                $shown = $this->unsaved[$macro] ?? $form->answer['values'][$macro];
                $control = self::control(substr($html, $at), $type, $form->stored[$macro], $shown);
                $html = substr($html, 0, $at) . $control;
            }
        }
        $notes = array_map('htmlspecialchars', array_filter([$this->refusal, ...$form->answer['notices']]));
        $editor = htmlspecialchars(Page::ADDRESS . '&edit=' . ($this->task?->id ?? 'new'));
        $top = sprintf(
            '<input type="hidden" name="playwright_revision" value="%s">
            <input type="hidden" name="playwright_page" value="%d">
            <div style="margin: 10px 0">%s<a href="%s"><u>Open in the editor</u></a>, where you can try it.</div>',
            $form->revision(),
            (int) Request::parameter('page'),
            $notes ? '<p role="alert" style="color: #e63c52; font-size: 14px">' . implode('<br>', $notes) . '</p>' : '',
            $editor,
        );
        $withTop = static fn (array $tag): string => $tag[0] . $top;
        return preg_replace_callback('/<form type="submit"[^>]*>/', $withTop, $html, 1);
    }

    /** `$html` starts at a control's name. Pandora wrote `$stored` into it as it is, without escaping. */
    private static function control(string $html, string $type, string $stored, string $shown): string
    {
        $escaped = htmlspecialchars($shown, ENT_QUOTES | ENT_SUBSTITUTE);
        $replaceAfter = static function (string $opening, string $with) use ($html, $stored): string {
            $from = strpos($html, $opening) + strlen($opening);
            $isThere = substr($html, $from, strlen($stored)) === $stored;
            return $isThere ? substr_replace($html, $with, $from, strlen($stored)) : $html;
        };
        return match ($type) {
            // A browser drops one line end at the start, and cuts a pasted text to `maxlength` without a word.
            'textarea' => $replaceAfter('>', "\n$escaped"),
            'string' => preg_replace('/^([^>]*) maxlength="255"/', '$1', $replaceAfter(' value="', $escaped)),
            'list' => preg_replace('/>/', '><option value="' . self::NONE . '">None</option>', $html, 1),
            default => $html,
        };
    }
}
