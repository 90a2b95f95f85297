<?php

// The functions of Pandora's console that the Transactions page calls, by their names and with their results.

declare(strict_types=1);

/** @return list<array<string, mixed>> */
function stand_in_query(string $sql, int|string ...$values): array
{
    $statement = $GLOBALS['config']['dbconnection']->prepare($sql);
    $statement->execute($values);
    return ($statement->get_result() ?: null)?->fetch_all(MYSQLI_ASSOC) ?? [];
}

/** The file that `sec2` or `page` names, if there is one. */
function stand_in_page(string $name): ?string
{
    return preg_match('#^[\w./-]+$#D', $name) === 1 && !str_contains($name, '..') && is_file("$name.php")
        ? "$name.php"
        : null;
}

/** @return array<int, array<string, mixed>> */
function users_get_groups(string $user, string $right, bool $withAll, bool $wholeRows): array
{
    if ($user === 'admin') {
        return array_column(stand_in_query('SELECT * FROM tgrupo'), null, 'id_grupo');
    }
    $groups = [];
    foreach (stand_in_query('SELECT * FROM grants WHERE user = ?', $user) as $grant) {
        if ($right === 'AR' || ($right === 'AW' && $grant['may_manage'])) {
            $tags = array_filter(explode(',', $grant['tags']));
            $groups[$grant['id_grupo']] = ['tags' => ['agent_view' => $tags, 'agent_edit' => $tags]];
        }
    }
    return $groups;
}

/** Group 0 means any group. */
function check_acl(string $user, int $group, string $right): int
{
    $groups = users_get_groups($user, $right, false, true);
    return (int) ($group === 0 ? $groups !== [] : isset($groups[$group]));
}

/** Group 0 is All, on which only the administrator has rights. */
function check_acl_restricted_all(string $user, int $group, string $right): int
{
    return $group === 0 ? (int) ($user === 'admin') : check_acl($user, $group, $right);
}

/** As in the open edition, a secondary group gives no right. */
function agents_check_access_agent(int $id, string $right): ?bool
{
    $group = stand_in_query('SELECT id_grupo FROM tagente WHERE id_agente = ?', $id)[0]['id_grupo'] ?? null;
    return $group === null ? null : (bool) check_acl($GLOBALS['config']['id_user'], $group, $right);
}

function io_safe_input(string $text): string
{
    return strtr(htmlspecialchars($text, ENT_QUOTES), [' ' => '&#x20;', '(' => '&#40;', ')' => '&#41;']);
}

function io_safe_output(string $text): string
{
    return html_entity_decode($text, ENT_QUOTES);
}

function db_pandora_audit(string $action, string $what): void
{
    stand_in_query('INSERT INTO audit VALUES (?, ?)', $GLOBALS['config']['id_user'], $what);
}

function ui_get_full_url(string $address): string
{
    return "http://{$_SERVER['HTTP_HOST']}/$address";
}

function __(string $text): string
{
    return $text;
}

function ui_print_standard_header(string $title, mixed ...$more): void
{
    echo "<div id=\"menu_tab_frame_view\">$title</div>";
}

function extensions_add_operation_menu_option(string $name, mixed ...$more): void
{
    $GLOBALS['config']['extension']['menu'] = $name;
}

function extensions_add_main_function(callable $draw): void
{
    $GLOBALS['config']['extension']['main'] = $draw;
}

function extensions_add_opemode_tab_agent(string $id, string $name, string $icon, callable $draw): void
{
    $GLOBALS['config']['extension']['tab'] = ['name' => $name, 'draw' => $draw];
}
