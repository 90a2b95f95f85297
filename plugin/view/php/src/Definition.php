<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** What Pandora itself keeps of a task, as the editor sends it. The wizard's first page is called Task definition. */
final class Definition
{
    private const DISCOVERY_SERVER = 3;
    private const MAX_NAME_LENGTH = 100;
    private const MAX_INTERVAL = 366 * 86_400;

    public function __construct(public string $name, public int $groupId, public int $interval, public int $serverId)
    {
        Rights::requireManaging($groupId);
        $hasGroup = $groupId === 0 || Database::row('SELECT 1 FROM tgrupo WHERE id_grupo = ?', [$groupId]);
        $problem = match (true) {
            trim($name) === '' => 'Give the task a name.',
            strlen(Console::stored($name)) > self::MAX_NAME_LENGTH
                => 'Shorten the name: Pandora keeps 100 characters of it, and counts a space or a sign as up to six.',
            !$hasGroup => 'That group is gone. Choose another.',
            $interval < 0 || $interval > self::MAX_INTERVAL => 'Choose an interval of at most a year.',
            !in_array($serverId, array_column(self::servers(), 'id'), true)
                => "The task has no Discovery server. Set discoveryserver 1 in pandora_server.conf, and choose it.",
            default => null,
        };
        if ($problem !== null) {
            throw new Refusal($problem, 422);
        }
    }

    /** @return list<array{id: int, name: string}> Those that are running first. */
    public static function servers(): array
    {
        $sql = 'SELECT id_server AS id, name FROM tserver WHERE server_type = ? ORDER BY status = 1 DESC, id_server';
        return Database::rows($sql, [self::DISCOVERY_SERVER]);
    }

    /** @return array<string, int|string> */
    public function columns(): array
    {
        return [
            'name' => Console::stored($this->name),
            'id_group' => $this->groupId,
            'interval_sweep' => $this->interval,
            'id_recon_server' => $this->serverId,
            'setup_complete' => 1,
        ];
    }
}
