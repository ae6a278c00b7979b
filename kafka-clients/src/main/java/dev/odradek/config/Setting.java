package dev.odradek.config;

import dev.odradek.common.config.ConfigException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The one declaration of a key: its type, default, range, help text and whether it has an effect. Immutable. */
public final class Setting<T> {
    private final String name;
    private final ValueType type;
    private final @Nullable T defaultValue;
    private final boolean required;
    private final boolean live;
    private final String range;
    private final @Nullable UnaryOperator<T> rule;
    private final @Nullable String noEffectReason;
    private final @Nullable T workingValue;
    private final String help;

    private Setting(Builder<T> declared, String help) {
        this.name = declared.name;
        this.type = declared.type;
        this.defaultValue = declared.defaultValue;
        this.required = declared.required;
        this.live = declared.live;
        this.range = declared.range;
        this.rule = declared.rule;
        this.noEffectReason = declared.noEffectReason;
        this.workingValue = declared.workingValue;
        this.help = help;
    }

    public String name() {
        return name;
    }

    public ValueType type() {
        return type;
    }

    public Optional<T> defaultValue() {
        return Optional.ofNullable(defaultValue);
    }

    public boolean isRequired() {
        return required;
    }

    /** Whether a broker takes a new value while it runs. */
    public boolean isLive() {
        return live;
    }

    /** The allowed values in words, or nothing if the type is the only limit. */
    public String range() {
        return range;
    }

    public String help() {
        return help;
    }

    /** A sentence on why this setting, or some value of it, does nothing. Empty if it is in full effect. */
    public Optional<String> noEffectNote() {
        String subject = workingValue == null ? "Has" : "Any value but " + ValueType.format(workingValue) + " has";
        return Optional.ofNullable(noEffectReason).map(reason -> subject + " no effect: " + reason + ".");
    }

    /** What to tell a user who sets {@code given}, if that is accepted and does nothing. */
    public Optional<String> noEffectWarning(Object given) {
        T value = parse(given);
        if (noEffectReason == null || value.equals(workingValue)) {
            return Optional.empty();
        }
        return Optional.of(name + "=" + shown(value) + " is accepted but has no effect: " + noEffectReason);
    }

    /** Reads text or a typed object. Throws ConfigException if it is of another type or out of range. */
    @SuppressWarnings("unchecked") // SettingTable pairs each ValueType with its Java type.
    public T parse(Object given) {
        try {
            T value = (T) type.read(given);
            return rule == null ? value : rule.apply(value);
        } catch (IllegalArgumentException e) {
            throw new ConfigException(name, shown(given), String.valueOf(e.getMessage()));
        }
    }

    public boolean isSecret() {
        return type == ValueType.PASSWORD;
    }

    /** The value as messages and logs may have it. */
    public String shown(Object value) {
        return isSecret() ? "[hidden]" : ValueType.format(value);
    }

    @Override
    public String toString() {
        return name;
    }

    /** A declaration in the making. {@link #help} ends it and enters the setting in its table. */
    public static final class Builder<T> {
        private final SettingTable table;
        private final String name;
        private final ValueType type;
        private @Nullable T defaultValue;
        private boolean required;
        private boolean live;
        private String range = "";
        private @Nullable UnaryOperator<T> rule;
        private @Nullable String noEffectReason;
        private @Nullable T workingValue;

        Builder(SettingTable table, String name, ValueType type) {
            this.table = table;
            this.name = name;
            this.type = type;
        }

        Builder(SettingTable table, String name, Setting<T> model) {
            this(table, name, model.type);
            defaultValue = model.defaultValue;
            required = model.required;
            range = model.range;
            rule = model.rule;
            noEffectReason = model.noEffectReason;
            workingValue = model.workingValue;
        }

        /** Without this or {@link #required}, the setting is optional and is read with {@link Settings#find}. */
        public Builder<T> byDefault(T value) {
            defaultValue = value;
            return this;
        }

        public Builder<T> required() {
            required = true;
            return this;
        }

        /** Whoever uses the setting must read it at each use, or hear of its changes. */
        public Builder<T> live() {
            live = true;
            return this;
        }

        public Builder<T> atLeast(long min) {
            return allowing("at least " + min, value -> ((Number) value).doubleValue() >= (double) min);
        }

        public Builder<T> between(int min, int max) {
            return allowing(min + " to " + max, value -> {
                double number = ((Number) value).doubleValue();
                return number >= min && number <= max;
            });
        }

        /** For text, or for each item of a list. Any letter case is taken, and becomes the one given here. */
        @SuppressWarnings("unchecked") // Text stays text, and a list stays a list.
        public Builder<T> oneOf(String... choices) {
            return checkedBy(String.join(", ", choices), value -> (T)
                    (value instanceof List<?> items
                            ? items.stream().map(item -> choose(item, choices)).toList()
                            : choose(value, choices)));
        }

        public Builder<T> allowing(String range, Predicate<T> allowed) {
            return checkedBy(range, value -> {
                if (!allowed.test(value)) {
                    throw new IllegalArgumentException("expected " + range);
                }
                return value;
            });
        }

        /** {@code rule} returns the value to use, or throws IllegalArgumentException with the problem. */
        public Builder<T> checkedBy(String range, UnaryOperator<T> rule) {
            this.range = range;
            this.rule = rule;
            return this;
        }

        public Builder<T> withoutEffect(String reason) {
            noEffectReason = reason;
            return this;
        }

        public Builder<T> withoutEffectUnless(T workingValue, String reason) {
            this.workingValue = workingValue;
            return withoutEffect(reason);
        }

        public Setting<T> help(String text) {
            return table.add(new Setting<>(this, text));
        }

        private static String choose(Object given, String[] choices) {
            for (String choice : choices) {
                if (choice.equalsIgnoreCase(given.toString())) {
                    return choice;
                }
            }
            throw new IllegalArgumentException("expected one of " + String.join(", ", choices));
        }
    }
}
