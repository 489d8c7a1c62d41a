@NullMarked
package io.icewake.delivery.read;

import org.jspecify.annotations.NullMarked;
