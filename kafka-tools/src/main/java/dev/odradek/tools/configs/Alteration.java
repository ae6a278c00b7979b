package dev.odradek.tools.configs;

import dev.odradek.common.quota.ClientQuotaAlteration;
import dev.odradek.config.Spelling;
import dev.odradek.config.ValueType;
import dev.odradek.server.config.OverrideRules;
import dev.odradek.tools.cli.KeyValues;
import dev.odradek.tools.cli.ToolException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What {@code --alter} sets and deletes. */
public record Alteration(Map<String, String> added, Set<String> deleted) {
    /** Each addition is {@code KEY=VALUE,KEY=[A,B]}, and wins over the file. Each deletion is {@code KEY,KEY}. */
    public static Alteration parse(@Nullable Path file, List<String> additions, List<String> deletions) {
        List<String> pairs = new ArrayList<>();
        additions.forEach(text -> pairs.addAll(pairsIn(text)));
        Map<String, String> added = KeyValues.of(file, pairs);
        added.replaceAll((key, value) ->
                value.strip().replaceFirst("(?s)^\\[(.*)]$", "$1").strip());
        Set<String> deleted = new TreeSet<>(ValueType.readList(String.join(",", deletions)));
        if (added.isEmpty() && deleted.isEmpty()) {
            throw new ToolException("Say what to change, with --add-config, --add-config-file or --delete-config.");
        }
        for (String key : deleted) {
            if (key.contains("=")) {
                throw new ToolException("--delete-config takes keys without values, not " + quoted(key, key) + ".");
            }
            if (added.containsKey(key)) {
                throw new ToolException(key + " is both added and deleted. Keep one.");
            }
        }
        return new Alteration(added, deleted);
    }

    private static List<String> pairsIn(String text) {
        List<String> pairs = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i <= text.length() && depth >= 0; i++) {
            char next = i < text.length() ? text.charAt(i) : ',';
            if (next == '[' || next == ']') {
                depth += next == '[' ? 1 : -1;
            } else if (next == ',' && depth == 0) {
                pairs.add(text.substring(start, i));
                start = i + 1;
            }
        }
        if (depth != 0) {
            throw new ToolException("The brackets in " + quoted(text, text)
                    + " do not pair up. Such a value goes in --add-config-file.");
        }
        pairs.removeIf(String::isBlank);
        for (String pair : pairs) {
            if (!pair.contains("=")) {
                throw new ToolException(quoted(pair, text)
                        + " is not KEY=VALUE. A list goes in brackets, as in cleanup.policy=[compact,delete].");
            }
        }
        return pairs;
    }

    /** {@code part} for a message, unless the {@code argument} that it comes from may hold a secret. */
    private static String quoted(String part, String argument) {
        return argument.matches("(?is).*(password|secret|scram|jaas|\\.key).*") ? "the text given" : "'" + part + "'";
    }

    /** A deletion that would do nothing is most likely a slip. The message starts as Kafka's does. */
    void requireDeletedAmong(Collection<String> present) {
        List<String> absent =
                deleted.stream().filter(key -> !present.contains(key)).toList();
        if (!absent.isEmpty()) {
            throw new ToolException("Invalid config(s): " + String.join(",", absent)
                    + ". Only what is set can be deleted." + Spelling.suggestion(absent.get(0), present));
        }
    }

    Map<String, String> appliedTo(Map<String, String> stored) {
        Map<String, String> result = new HashMap<>(stored);
        result.putAll(added);
        result.keySet().removeAll(deleted);
        return result;
    }

    List<ClientQuotaAlteration.Op> quotaOps() {
        List<ClientQuotaAlteration.Op> ops = new ArrayList<>();
        added.forEach((key, value) -> {
            try {
                ops.add(new ClientQuotaAlteration.Op(key, Double.valueOf(value)));
            } catch (NumberFormatException e) {
                throw new ToolException(
                        "The value of " + key
                                + " is not a number. Clients and ips take only quotas, and users SCRAM credentials too.",
                        e);
            }
        });
        deleted.forEach(key -> ops.add(new ClientQuotaAlteration.Op(key, null)));
        return ops;
    }

    /** For an alteration that was accepted. */
    public List<String> noEffectWarnings(Selection entity) {
        return switch (entity.first().type()) {
            case TOPIC -> OverrideRules.TOPIC.noEffectWarnings(added);
            case BROKER -> OverrideRules.BROKER.noEffectWarnings(added);
            default -> List.of();
        };
    }
}
