"use strict";exports.id=4511,exports.ids=[4511,2596,4860],exports.modules={9096:(function(e,t,n){let r=new Set,i=!1;function a(){for(let e of[...r].reverse())e();r.clear()}function o(e){process.prependOnceListener(e,()=>{if(process.listenerCount(e)>0)return void setImmediate(o,e);a(),process.kill(process.pid,e)})}function s(e){if(!i){i=!0,process.on(`exit`,a);for(let e of[`SIGINT`,`SIGTERM`])o(e)}return r.add(e),()=>void r.delete(e)}t.C=s}),4860:(function(e,t,n){var r=n(3024),i=n(2466),a=n(7621);function o(e,t){for(let n of process.platform===`win32`?i.n:[])try{(0,r.renameSync)(e,t);return}catch(e){if(![`EPERM`,`EACCES`,`EBUSY`].includes((0,a.CA)(e)??``))throw e;Atomics.wait(new Int32Array(new SharedArrayBuffer(4)),0,0,n)}(0,r.renameSync)(e,t)}t.$=o}),2596:(function(e,t,n){var r=n(1421),i=n(8161),a=n(7066),o=n(6936),s=n(9096),c=n(3024);function l(e,t){if(process.platform===`win32`){(0,r.spawnSync)(`taskkill`,[`/pid`,String(e),`/t`,`/f`],{windowsHide:!0});return}let n=u(e);try{process.kill(e,t)}catch{}for(let e of n)l(e,t)}function u(e){let t;try{t=(0,c.readFileSync)(`/proc/${e}/task/${e}/children`,`utf8`)}catch{t=(0,r.spawnSync)(`pgrep`,[`-P`,String(e)],{encoding:`utf8`}).stdout}return t?.match(/\d+/g)?.map(Number)??[]}let d=`STAGEFREIGHT_GIT_TIMEOUT`,f=2**31-1,p=/^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES)|NAMESPACE|SHALLOW_FILE|QUARANTINE_PATH)$/,m={SSH_ASKPASS:`false`,SSH_ASKPASS_REQUIRE:`force`,GCM_INTERACTIVE:`never`};function h(e,t){let n=Object.entries(t.env).filter(([e])=>!p.test(e)),o={...null,...(0,a.isatty)(0)?{}:m,...Object.fromEntries(n),...t.repository},c=Number(o.GIT_CONFIG_COUNT??0);for(let[e,n]of[[`core.hooksPath`,i.devNull],...t.config??[]])o[`GIT_CONFIG_KEY_${c}`]=e,o[`GIT_CONFIG_VALUE_${c++}`]=n;Object.assign(o,{GIT_CONFIG_COUNT:String(c),GIT_TERMINAL_PROMPT:`0`,LC_ALL:`C`}),process.platform===`win32`&&(process.env.NoDefaultCurrentDirectoryInExePath=`1`);let u=(0,r.spawn)(`git`,e,{cwd:t.cwd,env:o,windowsHide:!0}),{pid:d}=u;return d!==void 0&&u.on(`exit`,(0,s.C)(()=>l(d,`SIGTERM`))),u.stdin.on(`error`,()=>{}),u}function g(e,t,n){let r=Number(t.env[d]),i=r>0?r:t.timeoutSeconds??300;return setTimeout(()=>{let t=`git ${e.spawnargs[1]} did not finish in ${i} s.`,r=`Check the network, or set ${d} to more seconds.`;n(new o.Rp(`unreachable`,{message:t,hint:r})),e.pid!==void 0&&l(e.pid,`SIGKILL`);for(let t of e.stdio)t?.destroy()},Math.min(i*1e3,f))}function _(e,t){return new Promise((n,r)=>{let i=h(e,t),a={stdout:``,stderr:``};for(let e of[`stdout`,`stderr`])i[e].setEncoding(`utf8`).on(`data`,t=>{a[e]+=t});let s=g(i,t,r);i.on(`error`,e=>{clearTimeout(s),r(new o.Rp(`git`,{message:`git did not start.`,hint:`Install git 2.31 or later.`},{cause:e}))}),i.on(`close`,e=>{clearTimeout(s),n({ok:e===0,...a})}),i.stdin.end(t.input)})}t.runGit=_,t.B=h,t.T=g}),2466:(function(e,t,n){var r=n(8500);let i=[200,600,1800];async function a(e){let t=i[e];return t!==void 0&&await(0,r.setTimeout)(t*(1+Math.random()/4)),t!==void 0}t.f=a,t.n=i}),7733:(function(e,t,n){var r=n(9433),i=n(4899);let a=`templates/base`,o={"treelay.yml":`# A template layer. Its files go to each satellite, and Liquid fills in those that end in .tmpl.
name: base
variables:
  indent:
    type: number
    default: 2
`,".editorconfig.tmpl":`root = true

[*]
charset = utf-8
insert_final_newline = true
indent_size = {{ indent }}
`,"SECURITY.md.tmpl":`# Security

Please report a weakness in {{ facts.metadata.title }} to its maintainers in private, not in an issue.
`},s=e=>JSON.stringify(e);function c(e){return e===`git`?void 0:e.toUpperCase()}function l({provider:e,url:t}){return{provider:e,url:t,credentials:c(e)}}function u(e){let t=e.map(r.tF),n=e=>/^presets?$/.test(e)||t.indexOf(e)!==t.lastIndexOf(e);return e=>n((0,r.tF)(e))?e:(0,r.tF)(e)}function d({location:e},t){let n=u(t),i=t.map(e=>`${s(n(e))}: ${s(e)}`),o=i.length>0?i:[`# api: ${(0,r.F8)(e)}/api`];return`base:
  template: ${a}
  values: { indent: 2 }
  # The satellites. Each gets a pull request when the template has something new for it.
  repos:
${o.map(e=>`    ${e}\n`).join(``)}`}function f(e,t=new Map([[e.provider,l(e)]])){return`version: 1

forges:
${[...t].map(([e,{provider:t,url:n,credentials:r}])=>`  ${e}:
    provider: ${t}
    url: ${s(n)}
${r?`    credentials: ${r} # the token is read from ${r}_TOKEN\n`:``}`).join(``)}
# This repo.
repos:
  primary:
    forge: ${e.provider}
    project: ${s(e.location)}
    roles: [primary]
    branches: { default: ${s(e.branch)} }
`}function p(e,t,n){return`${f(e,n)}\ngovernance:\n  stacks:\n${t.replace(/^(?=.)/gm,`    `)}`}function m(e){return`version: 1

# The policy repo whose catalog lists this one. Sections added here merge over what it gives.
governance:
  source:
    repo_url: ${s(e)}
`}function h(e,t){return e===`github`?`.github/workflows`:[...new Set([e,`gitea`,`github`])].map(e=>`.${e}/workflows`).find(e=>(0,i.xK)((0,i.$I)(t,e)))??`.${e}/workflows`}t.JR=a,t.NT=o,t.OA=d,t.T3=p,t.VR=h,t.YN=c,t.jf=f,t.of=m,t.qd=l,t.sM=u}),2367:(function(e,t,n){var r=n(6760),i=n(9986);let a=/^(https?:\/\/)(?:[^/]*@)?([^/]+)\/+(.+)$/i,o=/^(?:[\w+]+:\/\/)?(?:[^@/]+@)?([^:/]+)(?::\d+\/|:\/?|\/)(.+)$/,s=/^(?:alt)?ssh\.(?=git(?:hub|lab)\.com$)/;function c(e,t){let n=e.replace(/(\.git)?\/*$/,``);if(t&&n.startsWith(`${t}/`))return{url:t,location:n.slice(t.length+1)};if((0,i.Lr)(n)){let e=r.posix.dirname(r.posix.dirname(n));return{url:e,location:n.slice(e.length+1)}}let[,c,l,u]=a.exec(n)??[];if(u)return{url:`${c}${l}`.toLowerCase(),location:u};let[,d,f]=o.exec(n)??[];return d&&f?{url:`https://${d.toLowerCase().replace(s,``)}`,location:f}:void 0}function l(e){if((0,i.Lr)(e))return`git`;let t=URL.canParse(e)?new URL(e).hostname.split(/[.-]/):[];return t.includes(`codeberg`)?`forgejo`:t.includes(`ghe`)?`github`:[`github`,`gitlab`,`gitea`,`forgejo`].find(e=>t.includes(e))}t.X=c,t.z=l}),3712:(function(e,t,n){n.r(t);var r=n(6760),i=n(7932),a=n(9114),o=n(3808),s=n(9433),c=n(8388),l=n(6936),u=n(7733);function d(e=`main`,t=``){return{path:`.github/workflows/reconcile.yml`,text:`name: Reconcile
on:
  pull_request:
  push: { branches: [${JSON.stringify(e)}] }
  schedule: [{ cron: "17 5 * * *" }]
  workflow_dispatch:
permissions: { contents: read }
concurrency: reconcile-\${{ github.ref }}
jobs:
  reconcile:
    runs-on: ubuntu-latest
    steps:
      - uses: ${t}actions/checkout@v7
        with: { persist-credentials: false }
      - uses: ${t}stagefreight/reconcile@v1
        with:
          token: \${{ secrets.FLEET_TOKEN }}
`}}function f(){return{path:`.gitlab-ci.yml`,text:`include:
  - component: $CI_SERVER_FQDN/stagefreight/reconcile/reconcile@1
    inputs:
      token: $FLEET_TOKEN
`}}var p=n(9141),m=n(4899),h=n(3314);async function g(e,t){let r=(0,i.I)(t.cwd,e.path,{mayBeNew:!0}),{policy:d,dryRun:f}=e,p=(e.satellites??[]).map(e=>(0,h.c9)(e,`--satellite`)),g=[...new Map(p.map(e=>[e.toLowerCase(),e])).values()];if(d!==void 0&&g.length>0)throw new l.Rp(`usage`,{message:`A satellite has no satellites of its own.`,hint:`Drop --policy to start a policy repo, or --satellite to join one.`});if(e.from?.length&&(d!==void 0||g.length>0)){let e=`--from cannot go with ${d===void 0?`--satellite`:`--policy`}.`;throw new l.Rp(`usage`,{message:e,hint:`It starts a policy repo, and lists the repos that it names.`})}let C=e.from?.length?await Promise.all([n.e(7840),n.e(9366),n.e(3600),n.e(3769),n.e(2130),n.e(2395),n.e(4183),n.e(3457)]).then(n.bind(n,7806)):void 0,w=await C?.parseSources(e.from??[],r,t)??[],T=d===void 0||(0,s.gI)(d)?void 0:y(d,t),E=T??(w.find(e=>e.address&&e.directory)??w.find(e=>e.address))?.address,{site:D,hasOrigin:O}=await(0,h.X$)(r,e,E,t),k=d===void 0?void 0:T??(0,s.vY)(D,(0,h.c9)(d,`--policy`));if(k!==void 0&&(0,s.wb)(k)===(0,s.wb)((0,s.vY)(D,D.location)))throw new l.Rp(`usage`,{message:`--policy names this very repo.`,hint:`Run this in the satellite.`});let A=(0,a.c)(r),j=await C?.draftFrom(w,D,e.includePrivate===!0,t),M=j?.config??(k===void 0?(0,u.T3)(D,(0,u.OA)(D,g)):(0,u.of)(k));x(A,(0,m.Ms)(M),k===void 0);let N=S(D,A),P=[[c.g2,(0,m.Ms)(M)],...j?v(A,j.layers):k===void 0?_(A):[],...N?[[N.path,(0,m.Ms)(N.text)]]:[]],F=new Map,I=P.map(([e,t])=>(0,m.$I)(A,e)?{path:e,status:b(A,e,t)?`unchanged`:`kept`}:(F.set(e,t),{path:e,status:f?`would-create`:`created`}));return f||await(0,o.applyWrites)(r,F,A),{kind:k===void 0?`policy`:`satellite`,site:D,isStandIn:(0,s.F8)(D.location)===h.VD,hasOrigin:O,satellites:j?.report.stacks.flatMap(({repos:e})=>e)??g,files:I,ci:N,draft:j?.report}}function _(e){return(0,m.$I)(e,u.JR)?[[u.JR,(0,m.Ms)(``)]]:Object.entries(u.NT).map(([e,t])=>[`${u.JR}/${e}`,(0,m.Ms)(t)])}function v(e,t){return[...t].flatMap(([t,n])=>{let r=n.map(([e,n])=>[`${t}/${e}`,n]);if(!(0,m.$I)(e,t)||r.every(([t,n])=>b(e,t,n)))return r;throw new l.Rp(`refused`,{file:t,message:`This layer exists already, so nothing was written.`,hint:`Move it away, or draft elsewhere with --path.`})})}function y(e,{cwd:t}){let n=(0,h.QY)(e,t);if(/^(\w+:\/\/|[^/:]+:)./.test(n))return n;throw new l.Rp(`usage`,{message:`--policy "${n}" names no repo.`,hint:`Give its git address, or its group/name on this repo's forge.`})}function b(e,t,n){let r=(0,m._f)(e,t);return r!==void 0&&(0,p.QQ)(r.bytes,n.bytes)}function x(e,t,n){if((0,m.$I)(e,c.g2)&&!b(e,c.g2,t))throw new l.Rp(`refused`,{file:c.g2,message:`This repo has a config already, so nothing was written.`,hint:`Edit it, or move it away to start anew.`});if(n&&(0,m.$I)(e,c.xu))throw new l.Rp(`refused`,{file:c.xu,message:`This repo is a satellite, so nothing was written.`,hint:`Start the policy in a repo of its own.`})}function S({provider:e,branch:t},n){if(e===`git`)return null;if(e===`gitlab`)return f();let{path:i,text:a}=d(t,e===`forgejo`?`https://github.com/`:``);return{path:`${(0,u.VR)(e,n)}/${r.posix.basename(i)}`,text:a}}t.init=g}),3314:(function(e,t,n){var r=n(6760),i=n(3136),a=n(8743),o=n(2596),s=n(9433),c=n(6936),l=n(9986),u=n(2367);let d=`your-org`,f=[`github`,`gitlab`,`gitea`,`forgejo`,`git`],p={github:`https://github.com`,gitlab:`https://gitlab.com`};function m(e,t){return((0,l.Z1)(e)||/^\.\.?[/\\]/.test(e)?(0,i.pathToFileURL)((0,r.resolve)(t,e)).href:(0,l.G5)(e)).replace(/\/+$/,``)}function h(e,t){if((0,s.gI)(e))return(0,s.yo)(e).location;let n=`"${(0,l.G5)(e)}" is not a location.`;throw new c.Rp(`usage`,{message:n,hint:`Give ${t} as group/name.`})}async function g(e,t,n,i){let s=async(...t)=>(0,a.wd)(e)&&(await(0,o.runGit)(t,{cwd:e,env:i.env})).stdout.trim()||void 0,[l,f,g,y]=await Promise.all([s(`config`,`--get`,`remote.origin.url`),s(`symbolic-ref`,`--quiet`,`--short`,`refs/remotes/origin/HEAD`),s(`symbolic-ref`,`--quiet`,`--short`,`HEAD`),s(`rev-parse`,`--show-prefix`)]);if(y!==void 0){let e=`This is the directory ${y} of a repo, where no forge would find the workflow.`;throw new c.Rp(`usage`,{message:e,hint:"Run this at the top of the repo, or `git init` here first."})}let b=e=>m(e,i.cwd).replace(/^(?!\w+:\/\/)/,`https://`),x=t.url?b(t.url):void 0,S=l===void 0?void 0:(0,u.X)(m(l,e),x),C=x??S?.url??(0,u.X)(n??``)?.url,w=t.provider??(0,u.z)(C??``)??await _(C,i),T=C??p[w]??b(await v(`the forge's address`,`--url`,i));if(!URL.canParse(T)||w!==`git`&&!/^https?:/i.test(T))throw new c.Rp(`usage`,{message:`"${T}" is not the address of a ${w} forge.`,hint:`Give --url, such as https://git.example.com.`});let E=`${d}/${(0,r.basename)(e).replace(/[^\w.-]+|^\W/g,`_`)||`policy`}`;return{site:{provider:w,url:T,location:h(t.project??S?.location??await i.ask?.({message:`Where does this repo live, as group/name?`,default:E})??E,`--project`),branch:t.branch??f?.replace(/^origin\//,``)??g??`main`},hasOrigin:!!l}}async function _(e,t){return e===void 0&&!t.ask?`github`:await v(e===void 0?`the kind of forge`:`the kind of forge at ${e}`,`--provider ${f.join(`|`)}`,t,f)}async function v(e,t,n,r){if(n.ask)return n.ask({message:`What is ${e}?`,choices:r});throw new c.Rp(`usage`,{message:`Nothing tells ${e}.`,hint:`Give ${t}.`})}t.QY=m,t.VD=d,t.X$=g,t.c9=h})};