# Spins, then sleeps, at the end of a known chain of calls. Each `at:` names the frame that is on its line.
def inner(item)
  sleep ARGV[1].to_f if item == :sleep # at: sleep
  limit = Process.times.utime + ARGV[0].to_f
  while item == :spin && Process.times.utime < limit # at: clock
    i = 0
    i += 1 while i < 100_000 # at: spin
  end
end

def middle
  %i[spin sleep].each do |item| # at: middle
    inner(item) # at: block
  end
end

def outer
  middle # at: outer
end

outer # at: top
