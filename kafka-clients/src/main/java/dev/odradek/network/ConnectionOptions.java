package dev.odradek.network;

/**
 * How to connect to a broker.
 *
 * @param setupTimeoutMs for each address: to connect, and again to learn the broker's versions
 * @param sendBufferBytes the socket's, or -1 to leave it to the kernel; likewise {@code receiveBufferBytes}
 */
public record ConnectionOptions(
        String clientId, int setupTimeoutMs, int sendBufferBytes, int receiveBufferBytes, Security security) {
    public static ConnectionOptions of(String clientId, Security security) {
        return new ConnectionOptions(clientId, 10_000, -1, -1, security);
    }
}
