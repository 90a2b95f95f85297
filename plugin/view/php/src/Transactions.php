<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** Answers the requests for transactions and their past, in the shapes of browser/model/answers.ts. */
final class Transactions
{
    private const MAX_SUMMARIES = 200;
    private const DAY_SECONDS = 86_400;
    private const RANGE_DAYS = ['24h' => 1, '7d' => 7, '30d' => 30];

    public static function now(): int
    {
        return (int) (microtime(true) * 1000);
    }

    /** Records what Pandora will forget. */
    public static function note(): void
    {
        Downtimes::note();
        Pauses::note();
    }

    /** @return array<string, mixed> */
    public static function list(): array
    {
        Rights::requireReading();
        self::noteFor(Request::text('refresh', '(?:true|false)?') === 'true');
        $agents = Agents::listed(Request::text('task', '(?:[0-9a-f]{32})?'));
        return ['agents' => self::withSchedules($agents, time() - 1), 'now' => self::now()];
    }

    /**
     * Of the last day, unless the request names a period.
     *
     * @return list<array<string, mixed>>
     */
    public static function summaries(): array
    {
        Rights::requireReading();
        $to = min(self::seconds('to') ?: time(), time()) + 1;
        $from = max(self::seconds('from') ?: $to - self::DAY_SECONDS, $to - 401 * self::DAY_SECONDS) - 1;
        $after = self::seconds('after');
        return array_map(
            static fn (Agent $agent): array => ['agent' => $agent] + History::brief($agent, $from, $to, $after),
            self::withSchedules(Agents::withIds(Request::numbers('ids', self::MAX_SUMMARIES)), $from),
        );
    }

    /** @return array<string, mixed> */
    public static function past(Agent $agent): array
    {
        $range = Request::text('range', implode('|', array_keys(self::RANGE_DAYS)));
        $from = time() - self::RANGE_DAYS[$range] * self::DAY_SECONDS;
        self::noteFor(self::seconds('after') > 0);
        self::withSchedules([$agent], $from);
        return History::full($agent, $from, self::seconds('after')) + [
            'agent' => $agent,
            'mayOpenAgent' => \agents_check_access_agent($agent->id, 'AR') === true,
            'now' => self::now(),
        ];
    }

    /** A pause shows only once it is noted, while the copies of downtimes can wait for the next visit. */
    private static function noteFor(bool $isRefresh): void
    {
        $isRefresh ? Pauses::note() : self::note();
    }

    /** A time in the request, or 0. */
    private static function seconds(string $name): int
    {
        return intdiv((int) Request::text($name, '[0-9]{0,15}'), 1000);
    }

    /**
     * @param list<Agent> $agents
     * @return list<Agent>
     */
    private static function withSchedules(array $agents, int $from): array
    {
        $byId = array_column($agents, null, 'id');
        Downtimes::addTo($byId, $from);
        Pauses::addTo($byId, $from);
        return $agents;
    }
}
