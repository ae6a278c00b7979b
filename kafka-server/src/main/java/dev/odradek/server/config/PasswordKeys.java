package dev.odradek.server.config;

import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;

/** How a broker encodes the passwords among its settings in ZooKeeper. Part of {@link BrokerKeys}. */
public final class PasswordKeys {
    public static final SettingTable TABLE = new SettingTable();

    public static final Setting<String> SECRET = TABLE.ofPassword("password.encoder.secret")
            .help("Encodes the passwords among this broker's settings in ZooKeeper. Without it none can be set there.");
    public static final Setting<String> OLD_SECRET = TABLE.ofPassword("password.encoder.old.secret")
            .help("The secret before a change. A starting broker encodes its passwords anew, and then it can go.");
    public static final Setting<String> KEY_FACTORY = TABLE.ofString("password.encoder.keyfactory.algorithm")
            .byDefault("PBKDF2WithHmacSHA512")
            .help("Derives a key from the secret.");
    public static final Setting<String> CIPHER = TABLE.ofString("password.encoder.cipher.algorithm")
            .byDefault("AES/CBC/PKCS5Padding")
            .help("The cipher for passwords. It must take an initialization vector, as AES/GCM/NoPadding does too.");
    public static final Setting<Integer> KEY_BITS = TABLE.ofInt("password.encoder.key.length")
            .byDefault(128)
            .atLeast(8)
            .help("The length of the derived key in bits.");
    public static final Setting<Integer> ITERATIONS = TABLE.ofInt("password.encoder.iterations")
            .byDefault(4096)
            .atLeast(1024)
            .help("The rounds of deriving the key.");

    private PasswordKeys() {}
}
