package dev.odradek.server.zk;

/**
 * One broker's time as controller.
 *
 * @param epochVersion the data version of {@code /controller_epoch}, which the next election changes
 */
public record ControllerTerm(int epoch, int epochVersion) {}
