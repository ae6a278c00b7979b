package dev.odradek.common.config;

/** Something that has settings: a topic by its name, or a broker by its id. */
public record ConfigResource(Type type, String name) {
    /** The kinds of resource. */
    public enum Type {
        TOPIC(2),
        BROKER(4),
        /** The levels of one broker's loggers. */
        BROKER_LOGGER(8),
        UNKNOWN(0);

        private final byte id;

        Type(int id) {
            this.id = (byte) id;
        }

        public byte id() {
            return id;
        }

        public static Type forId(byte id) {
            for (Type type : values()) {
                if (type.id == id) {
                    return type;
                }
            }
            return UNKNOWN;
        }
    }

    /** Whether this stands for the defaults of all brokers, which have the empty name. */
    public boolean isDefault() {
        return name.isEmpty();
    }
}
