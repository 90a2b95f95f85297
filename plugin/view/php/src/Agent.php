<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** The agent of one transaction, with those of its modules that the user may see. */
final class Agent
{
    public const RECORD = 'pw:run';
    public const STATUS = 'wux:global_status';
    public const SCREENSHOT = 'wux:error_screenshot';

    /** @var list<array<string, mixed>> */
    public array $modules = [];

    /** @var list<array<string, mixed>> */
    public array $downtimes = [];

    /** @var list<array<string, mixed>> */
    public array $pauses = [];

    public function __construct(
        public int $id,
        public string $name,
        public string $alias,
        public int $groupId,
        public string $group,
        public int $interval,
        public bool $disabled,
    ) {
    }

    /** @return ?array<string, mixed> */
    public function module(string $kind): ?array
    {
        foreach ($this->modules as $module) {
            if ($module['kind'] === $kind) {
                return $module;
            }
        }
        return null;
    }

    /**
     * @param list<string> $kinds
     * @return list<int>
     */
    public function moduleIds(array $kinds): array
    {
        $isWanted = static fn (array $module): bool => in_array($module['kind'], $kinds, true);
        return array_column(array_filter($this->modules, $isWanted), 'id');
    }

    public function isTransaction(): bool
    {
        return $this->module(self::RECORD) !== null || $this->module(self::STATUS) !== null;
    }

    /** The md5 of the task's id, as the latest record has it. */
    public function taskMd5(): ?string
    {
        $task = json_decode($this->module(self::RECORD)['value'] ?? '', true)['task'] ?? null;
        return is_string($task) && preg_match('/^[0-9a-f]{32}$/D', $task) === 1 ? $task : null;
    }
}
