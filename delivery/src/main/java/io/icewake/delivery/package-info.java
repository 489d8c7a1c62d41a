@NullMarked
package io.icewake.delivery;

import org.jspecify.annotations.NullMarked;
